//! Facts about a world, conditions over them, and caption templates.

mod caption;
mod condition;
mod fact;
mod fact_reference;
mod fact_value;
mod facts;
mod kafka_facts;
pub(crate) mod queries;
mod range_facts;

pub use caption::{Span, TemplateError, Tone, render_template, to_plain_text};
pub use condition::{Condition, ConditionError};
pub use fact::{Fact, FactScope, FactType};
use fact_reference::FactReference;
pub use fact_reference::{FactError, FactErrorKind};
pub use fact_value::FactValue;
pub use facts::Facts;
pub use queries::Resize;
