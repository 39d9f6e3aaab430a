//! Carries out the orders that need the engine, from inside a callback.

use crate::adapter::{self, api, EngineAdapter};
use crate::capconf::{self as kit, Adapter, Failure, Resource};
use std::collections::BTreeMap;
use std::sync::OnceLock;
use std::thread::{self, ThreadId};
use std::time::Duration;

thread_local!(static ADAPTER: EngineAdapter = EngineAdapter::default());
static STEP_THREAD: OnceLock<ThreadId> = OnceLock::new();

/// Answers the kit on this thread, with the adapter where a callback can re-enter it.
pub fn serve() -> std::io::Result<()> {
    STEP_THREAD.get_or_init(|| thread::current().id());
    ADAPTER.with(|adapter| kit::serve(adapter))
}

/// For `describe`: every order but `setClock` and `reserve`, which belong to Phase 3.
pub fn orders() -> Vec<String> {
    let here = [
        "cancel",
        "cancelFromThread",
        "changeBuilder",
        "chargeExternal",
        "checkControl",
        "checkThread",
        "reenter",
    ];
    kit::ORDERS.into_iter().chain(here).map(String::from).collect()
}

/// The context that the engine passed to a callback.
pub enum Site<'a, 'call> {
    Capability(&'a mut api::CapabilityCallContext<'call>),
    Function(&'a mut api::HostCallContext<'call>),
}

fn stop_in(error: api::HostCallError) -> kit::ControlStop {
    match error {
        api::HostCallError::Control(stop) => adapter::show_stop(stop),
        other => panic!("the call context gave an error that is no ControlStop: {other:?}"),
    }
}

impl kit::CallSite for Site<'_, '_> {
    /// The context of a host function shows nothing (CAP 11.1).
    fn context(&self) -> Option<kit::CallContext> {
        match self {
            Self::Capability(context) => Some(adapter::show_context(context)),
            Self::Function(_) => None,
        }
    }

    fn cancel(&mut self, params: kit::CancelParams) {
        adapter::cancel_token(&super::token(&params.token).unwrap());
    }

    fn cancel_from_thread(&mut self, token: String, after: Duration) {
        let token = super::token(&token).unwrap();
        thread::spawn(move || {
            thread::sleep(after);
            adapter::cancel_token(&token);
        });
    }

    /// `build` has consumed the builder.
    fn change_builder(&mut self, _params: kit::ChangeBuilderParams) {}

    fn set_clock(&mut self, params: kit::SetClockParams) {
        ADAPTER.with(|adapter| adapter.set_clock(params)).unwrap();
    }

    fn check_control(&mut self) -> Result<(), kit::ControlStop> {
        match self {
            Self::Capability(context) => context.check_control().map_err(adapter::show_stop),
            Self::Function(context) => context.check_control().map_err(stop_in),
        }
    }

    fn charge_external(&mut self, units: u64) -> Result<(), kit::ControlStop> {
        let Self::Function(context) = self else { panic!("only a host function can charge") };
        context.charge_external(units).map_err(stop_in)
    }

    fn reserve(
        &mut self,
        amounts: &BTreeMap<Resource, u64>,
        settle: kit::OrderSettle,
        used: &BTreeMap<Resource, u64>,
    ) -> Result<(), kit::ControlStop> {
        let Self::Capability(context) = self else { panic!("a host function cannot reserve") };
        adapter::reserve(context, amounts, settle, used)
    }

    fn reenter(&mut self, params: kit::RunParams) -> kit::RunResult {
        if !self.check_thread() {
            // The engine's objects need not be `Send`, so no other thread has them.
            let error = kit::Refusal { kind: "WrongThread".into(), text: None };
            return kit::RunResult::Refused { error };
        }
        match ADAPTER.with(|adapter| adapter.run(params)) {
            Err(Failure::Refused(error)) => kit::RunResult::Refused { error },
            ran => ran.unwrap(),
        }
    }

    fn check_thread(&mut self) -> bool {
        STEP_THREAD.get() == Some(&thread::current().id())
    }
}
