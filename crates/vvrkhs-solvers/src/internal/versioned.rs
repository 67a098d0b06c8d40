//! The stored form of models.

/// Serialises `$model`, a wrapper of `Arc<$stored>`, as `{"v1": …}`, and reads it back through
/// `$stored::validate`. A later format adds a variant here, with a migration.
#[doc(hidden)]
#[macro_export]
macro_rules! versioned {
    ($model:ident, $stored:ty) => {
        #[derive(serde::Serialize, serde::Deserialize)]
        enum Versioned<T> {
            #[serde(rename = "v1")]
            V1(T),
        }

        impl serde::Serialize for $model {
            fn serialize<S: serde::Serializer>(
                &self,
                serializer: S,
            ) -> std::result::Result<S::Ok, S::Error> {
                Versioned::V1(&*self.0).serialize(serializer)
            }
        }

        impl<'de> serde::Deserialize<'de> for $model {
            fn deserialize<D: serde::Deserializer<'de>>(
                deserializer: D,
            ) -> std::result::Result<Self, D::Error> {
                let Versioned::<$stored>::V1(stored) = Versioned::deserialize(deserializer)?;
                stored.validate().map_err(serde::de::Error::custom)?;
                Ok(Self(std::sync::Arc::new(stored)))
            }
        }
    };
}

/// Defines setters that cannot fail, for settings whose fields are options.
#[doc(hidden)]
#[macro_export]
macro_rules! setters {
    ($($(#[$doc:meta])* $name:ident: $kind:ty),* $(,)?) => {$(
        $(#[$doc])*
        #[must_use]
        pub fn $name(mut self, $name: $kind) -> Self {
            self.$name = Some($name.into());
            self
        }
    )*};
}
