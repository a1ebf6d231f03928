//! Learns decision trees, forests and boosted trees from a table.
