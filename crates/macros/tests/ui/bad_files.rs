treecast_macros::include_tree!("absent.json");
treecast_macros::include_tree!("Cargo.toml");

fn main() {}
