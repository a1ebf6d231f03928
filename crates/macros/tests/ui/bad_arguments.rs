treecast_macros::include_tree!(model);
treecast_macros::include_tree!("model.json", input_type = f16);
treecast_macros::include_tree!("model.json", explain = true, explain = false);
treecast_macros::include_tree!("model.json", scale = "temp=warm");
treecast_macros::include_tree!("model.json", style = 'x');

fn main() {}
