//! Carries out the orders in a fake's reply.

use super::messages::*;
use super::rpc::{Answer, Reply};
use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::sync::Mutex;
use std::time::Duration;

/// The orders that are carried out here, since they need no engine.
pub const ORDERS: [&str; 4] = ["panic", "abort", "block", "setProcessEnv"];

/// The engine as a callback sees it: wrap its call context in a type that implements this. Each
/// method but `context` is an order; the kit gives only those that `describe` lists.
#[allow(unused_variables)]
pub trait CallSite {
    fn context(&self) -> Option<CallContext> {
        None
    }
    fn cancel(&mut self, params: CancelParams) {
        unimplemented!("the order `cancel`")
    }
    fn change_builder(&mut self, params: ChangeBuilderParams) {
        unimplemented!("the order `changeBuilder`")
    }
    fn set_clock(&mut self, params: SetClockParams) {
        unimplemented!("the order `setClock`")
    }
    fn check_control(&mut self) -> Result<(), ControlStop> {
        unimplemented!("the order `checkControl`")
    }
    fn charge_external(&mut self, units: u64) -> Result<(), ControlStop> {
        unimplemented!("the order `chargeExternal`")
    }
    /// Reserve `amounts`, then settle. A commit is of `used`.
    fn reserve(
        &mut self,
        amounts: &BTreeMap<Resource, u64>,
        settle: OrderSettle,
        used: &BTreeMap<Resource, u64>,
    ) -> Result<(), ControlStop> {
        unimplemented!("the order `reserve`")
    }
    /// Do the `run` step from here. If the engine's types forbid that, answer `Refused`.
    fn reenter(&mut self, params: RunParams) -> RunResult {
        unimplemented!("the order `reenter`")
    }
    /// Whether this is the thread on which the adapter called the engine's link, run or poll.
    fn check_thread(&mut self) -> bool {
        unimplemented!("the order `checkThread`")
    }
    /// Start a thread that sleeps this long and then cancels the token. Do not wait for it.
    fn cancel_from_thread(&mut self, token: String, after: Duration) {
        unimplemented!("the order `cancelFromThread`")
    }
}

/// For an engine that passes its callbacks no context.
impl CallSite for () {}

static ORIGINAL_ENV: Mutex<BTreeMap<String, Option<OsString>>> = Mutex::new(BTreeMap::new());

fn write_env(key: &str, value: Option<impl AsRef<OsStr>>) {
    match value {
        Some(value) => std::env::set_var(key, value),
        None => std::env::remove_var(key),
    }
}

pub fn set_process_env(key: &str, value: Option<&str>) {
    ORIGINAL_ENV.lock().unwrap().entry(key.into()).or_insert_with(|| std::env::var_os(key));
    write_env(key, value);
}

pub fn restore_process_env() {
    for (key, value) in std::mem::take(&mut *ORIGINAL_ENV.lock().unwrap()) {
        write_env(&key, value);
    }
}

/// Returns what to report, for the orders that have an outcome.
fn carry_out(order: Order, site: &mut dyn CallSite) -> Option<OrderReport> {
    let report =
        |order, stop| OrderReport { order, stop, refused: None, finished: None, same_thread: None };
    match order {
        Order::Panic { message } => panic!("{message}"),
        Order::Abort => std::process::abort(),
        Order::Block => loop {
            std::thread::park();
        },
        Order::SetProcessEnv { key, value } => set_process_env(&key, value.as_deref()),
        Order::Cancel { token } => site.cancel(CancelParams { token }),
        Order::ChangeBuilder { capabilities, grants } => {
            site.change_builder(ChangeBuilderParams { capabilities, grants })
        }
        Order::SetClock { clock, nanos, step_nanos } => {
            site.set_clock(SetClockParams { clock, nanos, step_nanos })
        }
        Order::CancelFromThread { token, after_ms } => {
            site.cancel_from_thread(token, Duration::from_millis(after_ms as u64))
        }
        Order::CheckThread => {
            let same_thread = Some(site.check_thread());
            return Some(OrderReport { same_thread, ..report(OrderReportOrder::CheckThread, None) });
        }
        Order::CheckControl => {
            return Some(report(OrderReportOrder::CheckControl, site.check_control().err()));
        }
        Order::ChargeExternal { units } => {
            let stop = site.charge_external(units).err();
            return Some(report(OrderReportOrder::ChargeExternal, stop));
        }
        Order::Reserve { amounts, settle, used } => {
            let stop = site.reserve(&amounts, settle, used.as_ref().unwrap_or(&amounts)).err();
            return Some(report(OrderReportOrder::Reserve, stop));
        }
        Order::Reenter { engine, context, linked, request } => {
            let mut report = report(OrderReportOrder::Reenter, None);
            match site.reenter(RunParams { engine, context, linked, request }) {
                RunResult::Refused { error } => report.refused = Some(error),
                RunResult::Finished { outcome, backend, usage, text } => {
                    report.finished = Some(Finished { outcome, backend, usage, text })
                }
            }
            return Some(report);
        }
    }
    None
}

impl<T> Reply<T> {
    /// Carries out the orders. A stop from one of them takes the place of the answer.
    pub fn obey(self, site: &mut dyn CallSite) -> Answer<T> {
        for order in self.orders {
            let Some(report) = carry_out(order, site) else { continue };
            let OrderReport { order, stop, refused, finished, same_thread } = report;
            let target = self.target.clone();
            let report = OrderReportParams {
                order,
                stop: stop.clone(),
                refused,
                finished,
                same_thread,
                target,
            };
            let _ = host::order_report(report);
            if let Some(stop) = stop {
                return Answer::Ready(Err(HostFailure::Control { stop }));
            }
        }
        self.answer
    }

    /// As `obey`, for a synchronous adapter, which is never answered `pending`.
    pub fn ready(self, site: &mut dyn CallSite) -> Result<T, HostFailure> {
        match self.obey(site) {
            Answer::Ready(result) => result,
            Answer::Pending { ticket } => panic!("a synchronous adapter was given ticket {ticket}"),
        }
    }
}
