//! Files to typed columns.
//!
//! A [`Table`] is opened from a file or built from columns in memory, and is then read once: into
//! a [`Dataset`] to learn from, or against a model as [`Rows`] to predict.
//!
//! Every format is cut into chunks, which all threads turn into the same untyped cells. Types are
//! decided from those cells alone, so a table means the same in every format. Chunks do not depend
//! on the number of threads, and are joined in order.
//!
//! ```
//! use treecast_data::{ReadOptions, Roles, Table};
//!
//! let csv = "outlook;humidity;play\nsunny;85,5;no\nrain;70;yes\nsunny;NA;no\n";
//! let table = Table::from_reader(csv.as_bytes(), &ReadOptions::default())?;
//! let (dataset, _notes) = table.into_dataset(&Roles::new("play"))?;
//! assert_eq!(dataset.flat_row(0), [1.0, 85.5]);
//! # Ok::<(), treecast_data::Error>(())
//! ```

mod cell;
mod cells;
mod dataset;
mod error;
mod format;
mod limits;
mod matching;
mod names;
mod note;
mod options;
mod pipeline;
mod place;
mod scan;
mod table;
mod texts;
mod training;
mod writing;

pub use cell::DecimalMark;
pub use dataset::{Column, Dataset, Labels};
pub use error::Error;
pub use format::Values;
pub use matching::{Block, Rows};
pub use note::Note;
pub use options::{Encoding, Header, Matching, ReadOptions, Roles, Task};
pub use place::Place;
pub use table::Table;
pub use writing::{CsvText, Fields};
