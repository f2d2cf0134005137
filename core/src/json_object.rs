//! The serde attributes that every object of the scenario format shares.

/// Declares structs with camel-case field names that reject unknown fields and omit `None` when serialized.
macro_rules! json_objects {
    ($($(#[$attribute:meta])* pub struct $name:ident $fields:tt)*) => {$(
        #[serde_with::skip_serializing_none]
        #[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[serde(rename_all = "camelCase", deny_unknown_fields, expecting = "an object")]
        $(#[$attribute])*
        pub struct $name $fields
    )*};
}
pub(crate) use json_objects;
