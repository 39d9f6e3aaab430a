//! Takes the place of the starter's adapter.rs: an engine whose one program is `print(now())`.

use crate::capconf::*;
use std::cell::RefCell;
use std::time::UNIX_EPOCH;

#[derive(Default)]
pub struct EngineAdapter {
    grants: RefCell<Vec<Grant>>,
}

fn print_now(grants: &[Grant]) -> HostResult<()> {
    let [Grant::Clock { fake: clock, .. }, Grant::Stdout { fake: stdout, .. }] = grants else {
        panic!("this engine needs a clock and stdout");
    };
    let now = ClockProxy(clock.clone()).now_utc(&mut ())?;
    let line = format!("{}\n", now.duration_since(UNIX_EPOCH).unwrap().as_secs());
    OutputProxy(stdout.clone()).write_all(&mut (), line.as_bytes())
}

impl Adapter for EngineAdapter {
    fn describe(&self, _params: DescribeParams) -> Step<DescribeResult> {
        Ok(Description {
            name: "one program".into(),
            language_revision: "0.11".into(),
            backends: vec![Backend::Tree],
            phase: 2,
            steps: None,
            orders: ORDERS.map(String::from).to_vec(),
            extra_builtins: None,
        })
    }

    fn build_engine(&self, _params: BuildEngineParams) -> Step<BuildEngineResult> {
        Ok(BuildEngineResult::Ok)
    }

    fn create_context(&self, _params: CreateContextParams) -> Step<CreateContextResult> {
        Ok(())
    }

    fn build_capabilities(&self, params: BuildCapabilitiesParams) -> Step<BuildCapabilitiesResult> {
        self.grants.replace(params.grants);
        Ok(BuildCapabilitiesResult::Ok)
    }

    fn compile(&self, _params: CompileParams) -> Step<CompileResult> {
        Ok(CompileResult::Ok { source_hash: [0; 32] })
    }

    fn link(&self, _params: LinkParams) -> Step<LinkResult> {
        Ok(LinkResult::Ok { graph_hash: [0; 32], script_hash: [0; 32], modules: vec![] })
    }

    fn run(&self, _params: RunParams) -> Step<RunResult> {
        let outcome = match print_now(&self.grants.borrow()) {
            Ok(()) => Outcome::Completed,
            Err(HostFailure::HostError { error, .. }) => Outcome::HostError { error },
            Err(other) => return Err(Failure::NotImplemented(format!("{other:?}"))),
        };
        let text = Rendered { debug: format!("{outcome:?}"), display: String::new() };
        Ok(RunResult::Finished { outcome, backend: Backend::Tree, usage: None, text })
    }
}
