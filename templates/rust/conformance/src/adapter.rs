//! Connects capconf to your engine. Each step is one call on the engine's own API: pass everything
//! on unchecked, and report what the engine said. The guide is
//! node_modules/capconf/docs/write-an-adapter.md.
//!
//! If your engine has the API of the capability model, use cap_adapter.rs instead: it is nearly done.

use crate::capconf::*;

/// Keep your engine's objects here, in a `Store` for each kind, by the handles that the kit chooses.
#[derive(Default)]
pub struct EngineAdapter {}

impl Adapter for EngineAdapter {
    fn describe(&self, _params: DescribeParams) -> Step<DescribeResult> {
        Ok(Description {
            name: "my-engine".into(),
            language_revision: "0.11".into(),
            backends: vec![Backend::Tree],
            phase: 2,
            steps: None,
            // Add each order for which you write a method of `CallSite`.
            orders: ORDERS.map(String::from).to_vec(),
            extra_builtins: None,
        })
    }

    /// Drop every object here, too.
    fn reset(&self, _params: ResetParams) -> Step<ResetResult> {
        restore_process_env();
        Ok(())
    }

    fn set_process_env(&self, params: SetProcessEnvParams) -> Step<SetProcessEnvResult> {
        set_process_env(&params.key, params.value.as_deref());
        Ok(())
    }

    // capconf:rust-stubs
}
