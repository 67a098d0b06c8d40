//! One definition of a settings type, for serde and for chained setters alike.

/// Declares a struct of optional fields, each with a setter of its name that cannot fail.
macro_rules! settings {
    (
        $(#[$about:meta])*
        $name:ident { $($(#[$field_about:meta])* $field:ident: $kind:ty,)* }
    ) => {
        $(#[$about])*
        #[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct $name {
            $(#[serde(skip_serializing_if = "Option::is_none")] $field: Option<$kind>,)*
        }

        impl $name {
            /// Nothing set yet.
            pub fn new() -> Self {
                Self::default()
            }

            $(
                $(#[$field_about])*
                #[must_use]
                pub fn $field(mut self, $field: $kind) -> Self {
                    self.$field = Some($field);
                    self
                }
            )*
        }
    };
}

pub(crate) use settings;
