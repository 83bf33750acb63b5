use core::fmt;

/// Why a projection matrix was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ProjectionError {
    /// The field of view is not strictly between 0° and 180°.
    FieldOfView,
    /// The aspect ratio is not positive and finite.
    AspectRatio,
    /// The near and far planes are equal or NaN, not positive in a perspective, or infinite in a
    /// parallel projection.
    DepthRange,
    /// Opposite sides of the view are equal or not finite.
    Extent,
}

impl fmt::Display for ProjectionError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::FieldOfView => "the field of view must be between 0° and 180°",
            Self::AspectRatio => "the aspect ratio must be positive and finite",
            Self::DepthRange => "the near and far planes must be distinct: positive in a perspective, otherwise finite",
            Self::Extent => "opposite sides of the view must be distinct and finite",
        })
    }
}

impl core::error::Error for ProjectionError {}
