//! Greedy trees and ensembles, against brute force and on awkward tables.

mod exactness;
mod optimal;
mod tables;
