#![no_main]

use reapply_model::codec::Quantity;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(quantity) = Quantity::parse(text) {
        let sum = quantity.round_up_to_milli() + Quantity::from(quantity.milli());
        assert!(Quantity::parse(&sum.to_string()).is_ok());
    }
});
