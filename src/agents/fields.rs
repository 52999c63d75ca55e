//! Agents' events as JSON, in which any field may be missing or of the wrong type.

use serde_json::Value;

pub trait Fields {
    /// `null` if there is no such field.
    fn field(&self, name: &str) -> &Value;
    fn without_nulls(self) -> Value;
}

impl Fields for Value {
    fn field(&self, name: &str) -> &Value {
        &self[name]
    }

    fn without_nulls(mut self) -> Value {
        if let Value::Object(fields) = &mut self {
            fields.retain(|_, field| !field.is_null());
        }
        self
    }
}
