//! The declarations that every lesson shares, so that they cannot differ.

/// A struct of private fields with defaults, getters and const builders. `within LIMIT` adds
/// `check_sizes`, which names the first field that is NaN or larger than that.
macro_rules! record {
    (
        $(#[$attribute:meta])* $name:ident {
            $($(#[$doc:meta])* $field:ident, $with:ident: $type:ty = $default:expr;)*
        }
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[non_exhaustive]
        pub struct $name {
            $(pub(super) $field: $type,)*
        }

        impl $name {
            /// The default, usable in a `const`.
            pub const fn new() -> Self {
                Self { $($field: $default,)* }
            }

            $(
                $(#[$doc])*
                pub const fn $field(&self) -> $type {
                    self.$field
                }

                #[doc = concat!("Sets [`", stringify!($field), "`](Self::", stringify!($field), ").")]
                #[must_use]
                pub const fn $with(mut self, $field: $type) -> Self {
                    self.$field = $field;
                    self
                }
            )*
        }

        impl Default for $name {
            fn default() -> Self {
                Self::new()
            }
        }
    };
    (
        $(#[$attribute:meta])* $name:ident within $limit:path {
            $($(#[$doc:meta])* $field:ident, $with:ident: $type:ty = $default:expr;)*
        }
    ) => {
        record! { $(#[$attribute])* $name { $($(#[$doc])* $field, $with: $type = $default;)* } }

        impl $name {
            fn check_sizes(&self) -> Result<(), $crate::lessons::ConfigError> {
                $($limit.check(stringify!($field), self.$field)?;)*
                Ok(())
            }
        }
    };
}

/// A lesson's `Program`. The variant marked `#[default]` is the complete lesson.
macro_rules! programs {
    ($($(#[$attribute:meta])* $variant:ident = $name:literal,)+) => {
        /// Which parts exist and which controls are live. The default is the complete lesson.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Program {
            $($(#[$attribute])* $variant,)+
        }

        impl Program {
            /// Every program, in the lesson's order.
            pub const ALL: &'static [Self] = &[$(Self::$variant),+];

            /// The name in lower case, as `Display` prints it.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)+
                }
            }

            /// The program of this name, in any letter case.
            pub fn from_name(name: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|program| program.name().eq_ignore_ascii_case(name))
            }
        }

        impl core::fmt::Display for Program {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                f.pad(self.name())
            }
        }
    };
}

/// The constructor of a lesson whose default state suits every config.
macro_rules! new_in_default_state {
    () => {
        /// The lesson in the default [`State`].
        ///
        /// # Errors
        /// A [`ConfigError`] that names the field.
        pub fn new(config: Config, program: Program) -> Result<Self, ConfigError> {
            Self::from_state(config, program, State::new())
        }
    };
}

/// The reads of a lesson with the fields `config`, `program` and `state`, and a method `world`.
macro_rules! reads {
    ($matrix:ty, $to_matrix:ident) => {
        /// [`world`](Self::world) as a homogeneous matrix.
        pub fn matrix(&self, part: Part) -> Option<$matrix> {
            self.world(part).map(|world| world.$to_matrix())
        }

        /// The config it was made with.
        pub const fn config(&self) -> Config {
            self.config
        }

        /// The program it runs.
        pub const fn program(&self) -> Program {
            self.program
        }

        /// All that has changed so far. [`from_state`](Self::from_state) goes on from it with the
        /// same bits.
        pub const fn state(&self) -> State {
            self.state
        }
    };
}

/// A lesson's `Part`, where each has a name of its own. Its discriminant is its node's number.
macro_rules! named_parts {
    ($($(#[$doc:meta])* $variant:ident = $name:literal,)+) => {
        /// A part of the lesson. It prints as its name in lower case.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Part {
            $($(#[$doc])* $variant,)+
        }

        impl Part {
            const ALL: [Self; [$($name),+].len()] = [$(Self::$variant),+];
        }

        impl core::fmt::Display for Part {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                f.write_str(match self {
                    $(Self::$variant => $name,)+
                })
            }
        }
    };
}

/// 1 for the first control, or else -1 for the second, or else 0.
pub(super) const fn input_axis(first: bool, second: bool) -> f32 {
    match (first, second) {
        (true, _) => 1.0,
        (false, true) => -1.0,
        (false, false) => 0.0,
    }
}
