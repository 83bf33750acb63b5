//! How a struct of state declares its stored form.

/// Saves a type as a struct of the fields listed, in that order, each in its
/// [exact](super::exact) form. The struct starts with a `format` if it is given a version.
///
/// Each field says how to get it from the value. The last expression makes the value from the
/// fields that were read, by their names, or refuses them. A change to a use breaks users' files.
macro_rules! saved_fields {
    (
        $(#[$attribute:meta])* $name:ident $(version $version:literal)?,
        |$value:ident| { $($field:ident: $type:ty = $write:expr,)+ } => $read:expr
    ) => {
        impl $crate::interop::exact::AlreadyExact for $name {}

        const _: () = {
            use $crate::interop::exact;

            $(assert!($version == 1, "a later version needs a reader that migrates the earlier ones");)?

            // In this block it hides the type, so that serde gives it the type's name.
            #[derive(serde::Serialize, serde::Deserialize)]
            #[serde(deny_unknown_fields)]
            $(#[$attribute])*
            struct $name {
                $(format: exact::Version<$version>,)?
                $($field: exact::Exactly<$type>,)+
            }

            $crate::interop::stored_as! {
                self::$name: $name,
                    |$value| $name {
                        $(format: exact::Version($version),)?
                        $($field: exact::Exactly($write),)+
                    },
                    |saved| {
                        $(let $field = saved.$field.0;)+
                        $read
                    };
            }
        };
    };
}
pub(crate) use saved_fields;
