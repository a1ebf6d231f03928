//! Greedy trees and ensembles, against brute force and on awkward tables.

mod awkward;
mod ensembles;
mod exactness;
mod optimal;
mod scikit_learn;
mod selection;
mod tables;
mod textbook;
