//! Rust values to and from the protocol's JSON, with serde_json alone.

use serde_json::Map;
pub use serde_json::Value as Json;
use std::collections::BTreeMap;

pub trait Wire: Sized {
    fn to_json(&self) -> Json;
    fn from_json(json: &Json) -> Result<Self, String>;
}

/// The key of a map whose entries stand among the object's own fields.
const FLATTENED: &str = "..";

pub fn field<T: Wire>(object: &Json, key: &str) -> Result<T, String> {
    let value = if key == FLATTENED { object } else { &object[key] };
    T::from_json(value).map_err(|problem| format!("{key}: {problem}"))
}

/// `None` is left out, unless the field is one that must be there as null.
pub fn put(object: &mut Map<String, Json>, key: &str, value: Json, or: &str) {
    match value {
        Json::Object(entries) if key == FLATTENED => object.extend(entries),
        Json::Null if or != "null" => {}
        value => drop(object.insert(key.into(), value)),
    }
}

fn to_hex(bytes: &[u8]) -> Json {
    let digits = bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]);
    let text: String = digits.map(|digit| b"0123456789abcdef"[digit as usize] as char).collect();
    text.into()
}

fn from_hex(json: &Json) -> Option<Vec<u8>> {
    let text = json.as_str()?;
    let byte_at = |index| u8::from_str_radix(text.get(index..index + 2)?, 16).ok();
    (0..text.len()).step_by(2).map(byte_at).collect()
}

macro_rules! scalars {
    ($($type:ty: |$value:ident| $to:expr, |$json:ident| $from:expr;)*) => {$(
        impl Wire for $type {
            fn to_json(&self) -> Json {
                let $value = self;
                $to
            }
            fn from_json($json: &Json) -> Result<Self, String> {
                let read = || -> Option<Self> { $from };
                read().ok_or_else(|| format!("{} is not a {}", $json, stringify!($type)))
            }
        }
    )*};
}

scalars! {
    (): |_unit| Map::new().into(), |_json| Some(());
    Json: |value| value.clone(), |json| Some(json.clone());
    bool: |value| (*value).into(), |json| json.as_bool();
    String: |value| value.as_str().into(), |json| Some(json.as_str()?.into());
    i32: |value| (*value).into(), |json| json.as_i64()?.try_into().ok();
    usize: |value| (*value).into(), |json| json.as_u64()?.try_into().ok();
    i64: |value| value.to_string().into(), |json| json.as_str()?.parse().ok();
    u64: |value| value.to_string().into(), |json| json.as_str()?.parse().ok();
    u128: |value| to_hex(&value.to_be_bytes()), |json| u128::from_str_radix(json.as_str()?, 16).ok();
    [u8; 32]: |value| to_hex(value), |json| from_hex(json)?.try_into().ok();
    Vec<u8>: |value| to_hex(value), |json| from_hex(json);
}

impl<T: Wire> Wire for Option<T> {
    fn to_json(&self) -> Json {
        self.as_ref().map_or(Json::Null, T::to_json)
    }
    fn from_json(json: &Json) -> Result<Self, String> {
        (!json.is_null()).then(|| T::from_json(json)).transpose()
    }
}

impl<T: Wire> Wire for Vec<T> {
    fn to_json(&self) -> Json {
        self.iter().map(T::to_json).collect()
    }
    fn from_json(json: &Json) -> Result<Self, String> {
        let items = json.as_array().ok_or_else(|| format!("{json} is not a list"))?;
        items.iter().map(T::from_json).collect()
    }
}

impl<K: Wire + Ord, V: Wire> Wire for BTreeMap<K, V> {
    fn to_json(&self) -> Json {
        let name = |key: &K| key.to_json().as_str().unwrap_or_default().to_owned();
        Json::Object(self.iter().map(|(key, value)| (name(key), value.to_json())).collect())
    }
    fn from_json(json: &Json) -> Result<Self, String> {
        let object = json.as_object().ok_or_else(|| format!("{json} is not an object"))?;
        let entry = |key: &String| Ok((K::from_json(&key.to_json())?, V::from_json(&json[key])?));
        object.keys().map(entry).collect()
    }
}

/// An enum that crosses as a string.
macro_rules! names {
    ($(#[$doc:meta])* pub enum $name:ident { $($variant:ident = $text:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
        pub enum $name { $($variant,)* }

        impl Wire for $name {
            fn to_json(&self) -> Json {
                match self { $(Self::$variant => $text.into(),)* }
            }
            fn from_json(json: &Json) -> Result<Self, String> {
                match json.as_str() {
                    $(Some($text) => Ok(Self::$variant),)*
                    _ => Err(format!("{json} is not a {}", stringify!($name))),
                }
            }
        }
    };
}

/// A struct that crosses as an object. Its fields are public.
macro_rules! record {
    ($(#[$doc:meta])* pub struct $name:ident {
        $($(#[$field_doc:meta])* $field:ident: $type:ty = $key:literal $(or $null:ident)?,)*
    }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq)]
        pub struct $name { $($(#[$field_doc])* pub $field: $type,)* }

        impl Wire for $name {
            fn to_json(&self) -> Json {
                let mut object = serde_json::Map::new();
                $(put(&mut object, $key, self.$field.to_json(), stringify!($($null)?));)*
                object.into()
            }
            fn from_json(json: &Json) -> Result<Self, String> {
                Ok(Self { $($field: field(json, $key)?,)* })
            }
        }
    };
}

/// An enum that crosses as an object in which one field names the variant.
macro_rules! tagged {
    ($(#[$doc:meta])* pub enum $name:ident by $tag:literal {$(
        $(#[$variant_doc:meta])* $variant:ident $({
            $($(#[$field_doc:meta])* $field:ident: $type:ty = $key:literal $(or $null:ident)?,)*
        })? = $text:literal,
    )*}) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq)]
        #[allow(clippy::large_enum_variant, clippy::enum_variant_names)]
        pub enum $name { $($(#[$variant_doc])* $variant $({ $($(#[$field_doc])* $field: $type,)* })?,)* }

        impl Wire for $name {
            fn to_json(&self) -> Json {
                let mut object = serde_json::Map::new();
                match self {$(
                    Self::$variant $({ $($field,)* })? => {
                        object.insert($tag.into(), $text.into());
                        $($(put(&mut object, $key, $field.to_json(), stringify!($($null)?));)*)?
                    }
                )*}
                object.into()
            }
            fn from_json(json: &Json) -> Result<Self, String> {
                match json[$tag].as_str() {
                    $(Some($text) => Ok(Self::$variant $({ $($field: field(json, $key)?,)* })?),)*
                    _ => Err(format!("{} is not a {}", json[$tag], stringify!($name))),
                }
            }
        }
    };
}
