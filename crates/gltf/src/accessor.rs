//! Numbers out of buffers. The `gltf` crate's own readers panic on an accessor that does not fit
//! its buffer, so this one checks every range.

use std::slice::Chunks;

use gltf_json::accessor::{ComponentType, GenericComponentType, IndexComponentType};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Accessor, Index, buffer};

use crate::buffers::{Buffers, part};
use crate::error::{Context, Result, invalid};
use crate::json::Entry;

/// How many elements replace those of the accessor's view.
pub(crate) fn sparse_count(accessor: &Accessor) -> u64 {
    accessor.sparse.as_ref().map_or(0, |sparse| sparse.count.0)
}

/// The first `most` elements of an accessor that has `N` components to each. One without a buffer
/// view is all zeros, so only `most` bounds its size.
pub(crate) fn read<T: From<[f32; N]> + Clone, const N: usize>(
    buffers: &Buffers,
    index: Index<Accessor>,
    most: usize,
) -> Result<Vec<T>> {
    decode(buffers, buffers.document.accessor(index)?, most).within("accessor", index)
}

fn decode<T: From<[f32; N]> + Clone, const N: usize>(
    buffers: &Buffers,
    accessor: &Entry<Accessor>,
    most: usize,
) -> Result<Vec<T>> {
    buffers.document.check_extensions(&accessor.extensions)?;
    let (Valid(shape), Valid(GenericComponentType(kind))) =
        (accessor.type_, accessor.component_type)
    else {
        return Err(invalid("its type is unknown"));
    };
    let components = shape.multiplicity();
    if components != N {
        return Err(invalid(format_args!(
            "its elements have {components} components where {N} are needed"
        )));
    }
    let (size, count) = (N * kind.size(), accessor.count.0);
    let element = |bytes: &[u8]| {
        let component = |i| number(kind, accessor.normalized, &bytes[i * kind.size()..]) as f32;
        T::from(std::array::from_fn(component))
    };
    let changes = match &accessor.sparse {
        Some(sparse) => {
            let (places, values, count) = (&sparse.indices, &sparse.values, sparse.count.0);
            let Valid(IndexComponentType(kind)) = places.component_type else {
                return Err(invalid("the type of its sparse indices is unknown"));
            };
            let places =
                elements(buffers, places.buffer_view, places.byte_offset.0, kind.size(), count)?;
            let values = elements(buffers, values.buffer_view, values.byte_offset.0, size, count)?;
            Some(places.map(move |place| number(kind, false, place) as u64).zip(values))
        }
        None => None,
    };
    let offset = accessor.byte_offset.unwrap_or_default().0;
    let mut values: Vec<T> = match accessor.buffer_view {
        Some(view) => {
            elements(buffers, view, offset, size, count)?.take(most).map(element).collect()
        }
        None => vec![T::from([0.0; N]); count.min(most as u64) as usize],
    };
    for (place, change) in changes.into_iter().flatten() {
        if place >= count {
            return Err(invalid(format_args!("sparse index {place} is out of range")));
        }
        if let Some(value) = values.get_mut(place as usize) {
            *value = element(change);
        }
    }
    Ok(values)
}

/// The bytes of `count` elements of `size` bytes each.
fn elements<'a>(
    buffers: &'a Buffers,
    index: Index<buffer::View>,
    offset: u64,
    size: usize,
    count: u64,
) -> Result<Chunks<'a, u8>> {
    let (view, bytes) =
        (buffers.document.buffer_views.get(index.value())?, buffers.view(index.value())?);
    let stride =
        view.byte_stride.map(|stride| stride.0).filter(|&stride| stride != 0).unwrap_or(size);
    if stride < size {
        return Err(invalid(format!(
            "the stride of buffer view {index} is shorter than an element"
        )));
    }
    let length = |last: u64| last.saturating_mul(stride as u64).saturating_add(size as u64);
    let bytes = part(bytes, offset, count.checked_sub(1).map_or(0, length))
        .ok_or_else(|| invalid(format!("it runs past the end of buffer view {index}")))?;
    Ok(bytes.chunks(stride))
}

fn number(kind: ComponentType, is_normalized: bool, bytes: &[u8]) -> f64 {
    let (value, full): (f64, f64) = match kind {
        ComponentType::I8 => ((bytes[0] as i8).into(), i8::MAX.into()),
        ComponentType::U8 => (bytes[0].into(), u8::MAX.into()),
        ComponentType::I16 => (i16::from_le_bytes(first(bytes)).into(), i16::MAX.into()),
        ComponentType::U16 => (u16::from_le_bytes(first(bytes)).into(), u16::MAX.into()),
        ComponentType::U32 => (u32::from_le_bytes(first(bytes)).into(), u32::MAX.into()),
        ComponentType::F32 => return f32::from_le_bytes(first(bytes)).into(),
    };
    if is_normalized { (value / full).max(-1.0) } else { value }
}

fn first<const N: usize>(bytes: &[u8]) -> [u8; N] {
    std::array::from_fn(|i| bytes[i])
}
