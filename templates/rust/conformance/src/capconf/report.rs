//! An engine's errors as the kit wants them: unedited, since it searches them for secrets.

use super::messages::{Refusal, Rendered};
use super::rpc::Failure;
use std::fmt::{Debug, Display};

pub fn rendered(value: &(impl Debug + Display)) -> Rendered {
    Rendered { debug: format!("{value:?}"), display: value.to_string() }
}

/// For `map_err` on a `ConfigError` or `StartError`. The variant's name is read from its Debug text.
pub fn refused(error: impl Debug + Display) -> Failure {
    let text = rendered(&error);
    let kind = text.debug.chars().take_while(|letter| letter.is_alphanumeric()).collect();
    Failure::Refused(Refusal { kind, text: Some(text) })
}
