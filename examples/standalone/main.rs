//! Predicts with a generated file, which needs no dependency.

#[rustfmt::skip]
mod tennis;

use tennis::{Features, Humidity, Outlook, Wind};

fn main() {
    for outlook in [Outlook::Sunny, Outlook::Overcast, Outlook::from_name("foggy")] {
        let day = Features { outlook, humidity: Humidity::High, wind: Wind::Strong };
        println!("{}: {}", outlook.name().unwrap_or("unseen"), tennis::predict(&day).name());
    }
}
