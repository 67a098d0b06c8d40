//! The setters of every estimator's settings.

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
