//! Tables as people save them: each gives the result of its clean form, or a message that helps.

mod forms;
mod limits;
mod matching;
mod memory;
#[cfg(feature = "parquet")]
mod parquet;
mod support;
mod typing;
#[cfg(feature = "xlsx")]
mod workbook;
