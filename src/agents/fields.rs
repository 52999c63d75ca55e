//! Agents' events as JSON, in which any field may be missing or of the wrong type.

use serde_json::Value;

pub trait Fields {
    /// `null` if there is no such field.
    fn field(&self, name: &str) -> &Value;
    /// Anything but an object becomes one.
    fn set(&mut self, name: &str, value: Value);
    fn without_nulls(self) -> Value;
}

impl Fields for Value {
    fn field(&self, name: &str) -> &Value {
        &self[name]
    }

    fn set(&mut self, name: &str, value: Value) {
        let mut fields = self.as_object_mut().map(std::mem::take).unwrap_or_default();
        fields.insert(name.into(), value);
        *self = fields.into();
    }

    fn without_nulls(mut self) -> Value {
        if let Value::Object(fields) = &mut self {
            fields.retain(|_, field| !field.is_null());
        }
        self
    }
}
