//! Gauss–Legendre quadrature on the interval from 0 to 1.

use std::f64::consts::PI;

/// `N` points whose weighted sum integrates every polynomial of degree below `2 N` exactly.
#[derive(Debug)]
pub(super) struct Quadrature<const N: usize> {
    pub points: [f64; N],
    pub weights: [f64; N],
}

impl<const N: usize> Quadrature<N> {
    pub fn new() -> Self {
        let roots: [f64; N] = std::array::from_fn(|index| {
            // Newton's method doubles the correct digits of this close guess at each step.
            let guess = libm::cos(PI * (index as f64 + 0.75) / (N as f64 + 0.5));
            (0..8).fold(guess, |x, _| {
                let (value, slope) = legendre(N, x);
                x - value / slope
            })
        });
        Self {
            points: roots.map(|x| (1.0 + x) / 2.0),
            weights: roots.map(|x| {
                let (_, slope) = legendre(N, x);
                1.0 / ((1.0 - x * x) * slope * slope)
            }),
        }
    }
}

/// The value and slope of a Legendre polynomial at `x`, strictly between -1 and 1.
fn legendre(degree: usize, x: f64) -> (f64, f64) {
    let (mut lower, mut value) = (1.0, x);
    for n in (2..=degree).map(|n| n as f64) {
        (lower, value) = (value, ((2.0 * n - 1.0) * x * value - (n - 1.0) * lower) / n);
    }
    (value, degree as f64 * (x * value - lower) / (x * x - 1.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_power_up_to_the_limit_is_integrated_exactly() {
        let Quadrature { points, weights } = Quadrature::<32>::new();
        for power in 0..64 {
            let sum: f64 = points.iter().zip(weights).map(|(t, w)| w * t.powi(power)).sum();
            assert!((sum - 1.0 / f64::from(power + 1)).abs() < 1e-14, "t^{power} gives {sum}");
        }
    }
}
