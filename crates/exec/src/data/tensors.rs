//! The caller's tensors: whether each has the shape that the kernel declares, and the table of their sizes.

use crate::Resource;
use crate::lanes::{Key, Object, ObjectInfo, Role, Source, TENSOR_SIZES_BYTES};
use spirula_ir::{Arena, Map, Type};

pub fn check(info: &ObjectInfo, resource: &Resource) -> Result<(), String> {
    let Some(shape) = &resource.shape else {
        return Err(format!("{} is a tensor, and is given without a shape", info.describe()));
    };
    let fits = |(&size, &wanted): (&usize, &i64)| size > 0 && (wanted == Type::DYNAMIC || size as i64 == wanted);
    if shape.len() != info.tensor_sizes.len() || !shape.iter().zip(&info.tensor_sizes).all(fits) {
        let size = |&size: &i64| if size == Type::DYNAMIC { "?".into() } else { size.to_string() };
        let wanted: Vec<String> = info.tensor_sizes.iter().map(size).collect();
        return Err(format!(
            "the tensor of {} has the shape {shape:?}, and [{}] is expected",
            info.describe(),
            wanted.join(", ")
        ));
    }
    match shape.iter().try_fold(info.stride.unwrap_or(1) as usize, |all, &size| all.checked_mul(size)) {
        Some(bytes) if bytes == resource.bytes.len() => Ok(()),
        _ => Err(format!("the tensor of {} has elements of another size than the kernel's", info.describe())),
    }
}

/// A row for each object up to the last tensor that is given, with the sizes of each such tensor.
pub fn table(objects: &Arena<Object, ObjectInfo>, given: &Map<&Key, usize>, resources: &[Resource]) -> Vec<u8> {
    let mut table = vec![0; (Object::EMPTY.index() + 1) * TENSOR_SIZES_BYTES];
    for object in objects.keys() {
        let Source::Given(key, Role::Tensor) = &objects[object].source else { continue };
        let Some(shape) = given.get(key).and_then(|&index| resources[index].shape.as_ref()) else { continue };
        table.resize(object.index() * TENSOR_SIZES_BYTES, 0);
        table.extend(shape.iter().flat_map(|&size| (size as u32).to_le_bytes()));
        table.resize((object.index() + 1) * TENSOR_SIZES_BYTES, 0);
    }
    table
}
