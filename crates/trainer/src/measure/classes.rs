//! The impurity of a mix of classes.

use std::cell::Cell;
use std::cmp::Reverse;
use std::marker::PhantomData;
use std::sync::{Arc, LazyLock};

use super::mass::Scale;
use super::{Measure, Tally, floors, gray_steps};

/// Which impurity.
#[derive(Clone, Copy)]
pub(crate) enum Impurity {
    Gini,
    Entropy,
    Error,
}

/// A lane holds the mass of one class.
#[derive(Clone)]
pub(crate) struct Classes<'a, T> {
    impurity: Impurity,
    labels: &'a [u32],
    weights: Option<&'a [f64]>,
    scale: Scale,
    /// Each class's lane. Only the classes that occur have one, so deep nodes have few.
    lanes: Arc<[u32]>,
    width: usize,
    tally: PhantomData<T>,
}

impl<'a, T: Tally> Classes<'a, T> {
    pub fn new(
        impurity: Impurity,
        labels: &'a [u32],
        class_count: usize,
        weights: Option<&'a [f64]>,
        rows: &[u32],
    ) -> Self {
        let mut occurs = vec![T::WIDTH.is_some(); class_count];
        if T::WIDTH.is_none() {
            rows.iter().for_each(|&row| occurs[labels[row as usize] as usize] = true);
        }
        let mut width = 0;
        let next_lane = |&occurs: &bool| {
            let lane = width as u32;
            width += usize::from(occurs);
            lane
        };
        let lanes = occurs.iter().map(next_lane).collect();
        let scale = Scale::of(weights, rows);
        Self { impurity, labels, weights, scale, lanes, width, tally: PhantomData }
    }
}

impl<T: Tally> Measure for Classes<'_, T> {
    type Tally = T;
    /// A lane and a mass.
    type Amount = (u32, i64);

    #[inline]
    fn width(&self) -> usize {
        T::WIDTH.unwrap_or(self.width)
    }

    #[inline]
    fn amount(&self, row: u32) -> (u32, i64) {
        let class = self.labels[row as usize];
        let lane = if T::WIDTH.is_some() { class } else { self.lanes[class as usize] };
        (lane, self.scale.mass(self.scale.row_units(self.weights, row)))
    }

    #[inline]
    fn add_shared(tally: &[Cell<i64>], (lane, mass): (u32, i64)) {
        tally[lane as usize].update(|sum| sum + mass);
    }

    #[inline]
    fn rows(&self, tally: &[i64]) -> usize {
        self.scale.rows(mass(tally))
    }

    #[inline]
    fn weight(&self, tally: &[i64]) -> f64 {
        self.scale.units(mass(tally)) as f64
    }

    #[inline(always)]
    fn loss(&self, tally: &[i64]) -> f64 {
        /// Most splits leave the errors as they were. Gini chooses among them, and changes no
        /// other ranking; the first of them would peel off one row at a time.
        const TIE_BREAK: f64 = 1.0 / (1u64 << 32) as f64;
        let classes = || tally.iter().map(|&mass| self.scale.units(mass));
        let total = self.scale.units(mass(tally));
        let gini = || {
            let pairs = match *tally {
                [a, b] => 2.0 * self.scale.units(a) as f64 * self.scale.units(b) as f64,
                // Whole numbers are multiplied in vectors, where conversions are not.
                _ if total <= i64::from(u32::MAX) => {
                    let units = tally.iter().map(|&mass| self.scale.small_units(mass));
                    let squares: u64 = units.map(|units| u64::from(units).pow(2)).sum();
                    ((total as u64).pow(2) - squares) as f64
                }
                _ => classes().map(|units| units as f64 * (total - units) as f64).sum(),
            };
            pairs / total.max(1) as f64
        };
        match self.impurity {
            Impurity::Gini => gini(),
            Impurity::Entropy => x_log_x(total) - classes().map(x_log_x).sum::<f64>(),
            Impurity::Error => (total - classes().max().unwrap_or(0)) as f64 + TIE_BREAK * gini(),
        }
    }

    fn natural(&self, loss: f64) -> f64 {
        self.scale.natural(loss)
    }

    /// The loss is concave, so it is least where each class of the cell goes one way as a whole.
    fn floor(&self, left: &T, cell: &[i64], right: &T) -> f64 {
        /// The corners double with each class, and past this cost more than a looser bound does.
        const MAX_CLASSES: usize = 4;
        if self.width() > MAX_CLASSES {
            let lanes = left.as_ref().iter().zip(cell).zip(right.as_ref());
            let classes = lanes.map(|((&a, &b), &c)| [a, b, c].map(|mass| self.scale.units(mass)));
            return match self.impurity {
                Impurity::Gini => floors::gini(classes),
                Impurity::Entropy => floors::entropy(classes),
                Impurity::Error => floors::error(classes),
            };
        }
        let (mut present, mut count) = ([0; MAX_CLASSES], 0);
        for lane in (0..cell.len()).filter(|&lane| cell[lane] != 0) {
            (present[count], count) = (lane, count + 1);
        }
        let (mut left, mut right) = (left.clone(), right.plus(cell));
        let mut least = self.loss(left.as_ref()) + self.loss(right.as_ref());
        for (class, goes_left) in gray_steps(count) {
            let lane = present[class];
            let moved = if goes_left { cell[lane] } else { -cell[lane] };
            left.as_mut()[lane] += moved;
            right.as_mut()[lane] -= moved;
            least = least.min(self.loss(left.as_ref()) + self.loss(right.as_ref()));
        }
        least
    }

    fn is_pure(&self, total: &[i64], _: &[u32]) -> bool {
        class_count(total) <= 1
    }

    fn refit(&self, total: &[i64], rows: &[u32]) -> Option<Self> {
        let wide = T::WIDTH.is_none() && class_count(total) * 2 <= self.width;
        (wide || self.scale.is_coarse(mass(total)))
            .then(|| Self::new(self.impurity, self.labels, self.lanes.len(), self.weights, rows))
    }

    fn axes(&self, total: &[i64]) -> Vec<usize> {
        const MAX_AXES: usize = 8;
        let mut lanes: Vec<usize> = (0..total.len()).filter(|&lane| total[lane] != 0).collect();
        lanes.sort_by_key(|&lane| Reverse(total[lane]));
        lanes.truncate(if lanes.len() == 2 { 1 } else { MAX_AXES });
        lanes
    }

    #[inline]
    fn share(&self, tally: &[i64], axis: usize) -> f64 {
        self.scale.units(tally[axis]) as f64 / self.weight(tally)
    }
}

#[inline]
fn mass(tally: &[i64]) -> i64 {
    tally.iter().sum()
}

fn class_count(tally: &[i64]) -> usize {
    tally.iter().filter(|&&mass| mass != 0).count()
}

/// `x log₂ x`, from a table for the counts that most nodes have.
#[inline]
pub(super) fn x_log_x(x: i64) -> f64 {
    const TABLE_SIZE: i64 = 1 << 15;
    fn compute(x: i64) -> f64 {
        x as f64 * libm::log2(x.max(1) as f64)
    }
    static TABLE: LazyLock<Vec<f64>> = LazyLock::new(|| (0..TABLE_SIZE).map(compute).collect());
    TABLE.get(x as usize).copied().unwrap_or_else(|| compute(x))
}
