//! JSON written in source.

/// A [`Value`](crate::value::Value) in JSON's syntax. A value may be any expression that has
/// [`ToValue`](crate::value::ToValue). A key is a literal, a variable, or an expression in parentheses.
#[macro_export]
macro_rules! json_literal {
    (@items [$($done:expr),*]) => { vec![$($done),*] };
    (@items [$($done:expr),*] $item:tt $(, $($rest:tt)*)?) => {
        $crate::value::json!(@items [$($done,)* $crate::value::json!($item)] $($($rest)*)?)
    };
    (@items [$($done:expr),*] $item:expr $(, $($rest:tt)*)?) => {
        $crate::value::json!(@items [$($done),*] ($item) $(, $($rest)*)?)
    };
    (@members [$($done:expr),*]) => { $crate::value::Map::of(&mut [$($done),*]) };
    (@members [$($done:expr),*] $key:tt : $member:tt $(, $($rest:tt)*)?) => {
        $crate::value::json!(@members [$($done,)* (&$key[..], $crate::value::json!($member))] $($($rest)*)?)
    };
    (@members [$($done:expr),*] $key:tt : $member:expr $(, $($rest:tt)*)?) => {
        $crate::value::json!(@members [$($done),*] $key: ($member) $(, $($rest)*)?)
    };
    (null) => { $crate::value::Value::Null };
    ([$($items:tt)*]) => { $crate::value::Value::Array($crate::value::json!(@items [] $($items)*)) };
    ({$($members:tt)*}) => { $crate::value::Value::Object($crate::value::json!(@members [] $($members)*)) };
    ($other:expr) => { $crate::value::ToValue::to_value(&$other) };
}
