//! Connects capconf to an engine with the API of the capability model (CAP). src/cap/ does all that
//! CAP's signatures settle. This file is the rest, written for a likely engine: keep each function's
//! signature, and change its body until it fits yours. Pass everything on unchecked, and report what
//! the engine said. The guide is node_modules/capconf/docs/write-an-adapter.md.

use crate::cap;
use crate::capconf::{self as kit, refused, rendered, Adapter, Failure, Step, Store};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::num::NonZeroU128;
use std::sync::Arc;

/// Every type that CAP names. Add a `pub use` for each module of yours that has some.
pub mod api {
    pub use tsumugi::*;
}

#[derive(Default)]
pub struct EngineAdapter {
    engines: Store<api::Engine>,
    contexts: Store<RefCell<api::ExecutionContext>>,
    scripts: Store<api::CompiledScript>,
    linked: Store<api::LinkedScript>,
}

impl Adapter for EngineAdapter {
    cap::steps::methods!();

    fn describe(&self, _: ()) -> Step<kit::Description> {
        Ok(kit::Description {
            name: "my-engine".into(),
            language_revision: show_revision(api::LanguageRevision::CURRENT),
            backends: vec![kit::Backend::Tree],
            phase: 2,
            steps: None,
            orders: cap::orders(),
            extra_builtins: None,
        })
    }

    fn reset(&self, _: ()) -> Step<()> {
        self.contexts.clear();
        self.linked.clear();
        self.scripts.clear();
        self.engines.clear();
        cap::reset();
        Ok(())
    }

    fn build_engine(&self, params: kit::BuildEngineParams) -> Step<kit::BuildEngineResult> {
        let mut builder = api::Engine::builder()
            .host_functions(cap::registry(params.host_functions)?)
            .allow_experimental(params.allow_experimental);
        if let Some(backend) = params.backend {
            builder = builder.backend(match backend {
                kit::Backend::Tree => api::Backend::TreeWalk,
                kit::Backend::Vm => api::Backend::VmExperimental,
            });
        }
        if let Some(revision) = params.language_revision {
            builder = builder.language_revision(api::LanguageRevision::parse(&revision)?);
        }
        self.engines.insert(params.engine, builder.build()?);
        Ok(kit::BuildEngineResult::Ok)
    }

    fn create_context(&self, params: kit::CreateContextParams) -> Step<()> {
        let context = self.engines.get(&params.engine)?.create_context();
        self.contexts.insert(params.context, RefCell::new(context));
        Ok(())
    }

    fn clear_user_state(
        &self,
        params: kit::ClearUserStateParams,
    ) -> Step<kit::ClearUserStateResult> {
        self.contexts.get(&params.context)?.borrow_mut().clear_user_state().map_err(refused)?;
        Ok(kit::ClearUserStateResult::Ok)
    }

    fn compile(&self, params: kit::CompileParams) -> Step<kit::CompileResult> {
        let source_id = api::SourceId::new(params.source_id)?;
        Ok(match self.engines.get(&params.engine)?.compile(source_id, &params.source) {
            Ok(script) => {
                let source_hash = script.source_hash;
                self.scripts.insert(params.script, script);
                kit::CompileResult::Ok { source_hash }
            }
            Err(errors) => kit::CompileResult::Invalid {
                diagnostics: errors.diagnostics.iter().map(show_diagnostic).collect(),
                text: Some(rendered(&errors)),
            },
        })
    }

    fn link(&self, params: kit::LinkParams) -> Step<kit::LinkResult> {
        let request = request(params.operation_id, params.capabilities, params.token)?;
        let script = self.scripts.get(&params.script)?;
        Ok(match self.engines.get(&params.engine)?.link(&script, request) {
            Ok(linked) => {
                let modules = linked.modules.iter().map(|module| kit::LinkModules {
                    id: show_module_id(&module.id),
                    source_hash: module.source_hash,
                });
                let (graph_hash, script_hash) = (linked.graph_hash, linked.script_hash);
                let result =
                    kit::LinkResult::Ok { graph_hash, script_hash, modules: modules.collect() };
                self.linked.insert(params.linked, linked);
                result
            }
            Err(error) => {
                kit::LinkResult::Failed { text: rendered(&error), error: show_link_error(error) }
            }
        })
    }

    fn run(&self, params: kit::RunParams) -> Step<kit::RunResult> {
        let given = params.request;
        let mut request = request(given.execution_id, given.capabilities, given.token)?;
        if let Some(arguments) = given.arguments {
            request.arguments = arguments;
        }
        let (engine, linked) =
            (self.engines.get(&params.engine)?, self.linked.get(&params.linked)?);
        let context = self.contexts.get(&params.context)?;
        // `&mut` forbids re-entry. If your `run` takes `&`, use `borrow`, so that the engine is asked.
        let mut context = context.try_borrow_mut().map_err(refused)?;
        let outcome = engine.run(&linked, &mut context, request).map_err(refused)?;
        let backend = match engine.backend() {
            api::Backend::TreeWalk => kit::Backend::Tree,
            api::Backend::VmExperimental => kit::Backend::Vm,
        };
        let text = rendered(&outcome);
        Ok(kit::RunResult::Finished { outcome: show_outcome(outcome), backend, usage: None, text })
    }

    /// List the callables, each view read from its own source.
    fn catalog(&self, _params: kit::CatalogParams) -> Step<kit::CatalogResult> {
        Err(Failure::Unwritten)
    }

    fn redact(&self, params: kit::RedactParams) -> Step<kit::RedactResult> {
        let arguments: Vec<_> = params.arguments.into_iter().map(value).collect();
        let descriptor = cap::descriptor(params.descriptor)?;
        let (arguments, result) = api::redact_call(&descriptor, &arguments, &value(params.result));
        Ok(kit::RedactResult { arguments, result })
    }
}

/// What the kit leaves out keeps the engine's default, which is under test.
fn request(id: u128, capabilities: Option<String>, token: Option<String>) -> Step<api::Request> {
    let mut request = api::Request::new(api::ExecutionId(id.try_into().map_err(refused)?));
    if let Some(handle) = capabilities {
        request.capabilities = cap::capabilities(&handle)?;
    }
    if let Some(handle) = token {
        request.cancellation = cap::token(&handle)?;
    }
    Ok(request)
}

fn show_outcome(outcome: api::ExecutionOutcome) -> kit::Outcome {
    use api::ExecutionOutcome::*;
    match outcome {
        Completed => kit::Outcome::Completed,
        Exited { code } => kit::Outcome::Exited { code: code.into() },
        RuntimeError { error } => {
            let trace = error.trace.into_iter();
            let trace =
                trace.map(|(function, line)| kit::ScriptErrorTrace { function, line }).collect();
            let (code, safe_message, line) = (error.code, error.safe_message, error.line);
            kit::Outcome::RuntimeError {
                error: kit::ScriptError { code, safe_message, line, trace },
            }
        }
        Cancelled => kit::Outcome::Cancelled,
        InternalFailure { fault_id, safe_message } => {
            kit::Outcome::InternalFailure { fault_id: Some(fault_id), safe_message }
        }
    }
}

fn show_link_error(error: api::LinkError) -> kit::LinkError {
    use api::LinkError::*;
    match error {
        Denied(denial) => kit::LinkError::Denied {
            denial: kit::Denial {
                code: denial.code.into(),
                capability: denial.capability.into(),
                operation: denial.operation.as_str().into(),
                public_resource: denial.public_resource.map(|label| label.as_str().into()),
            },
        },
        Resolve(api::HostError { code, safe_message, retryable, .. }) => {
            kit::LinkError::Resolve { error: kit::HostError { code, safe_message, retryable } }
        }
        InvalidModule { module, diagnostics } => kit::LinkError::InvalidModule {
            module: show_module_id(&module),
            diagnostics: diagnostics.iter().map(show_diagnostic).collect(),
        },
        Cycle { chain } => {
            kit::LinkError::Cycle { chain: chain.iter().map(show_module_id).collect() }
        }
        DepthExceeded { limit } => kit::LinkError::DepthExceeded { limit },
        EngineMismatch => kit::LinkError::EngineMismatch,
        Cancelled => kit::LinkError::Cancelled,
        InternalFailure { fault_id, safe_message } => {
            kit::LinkError::InternalFailure { fault_id: Some(fault_id), safe_message }
        }
    }
}

fn show_diagnostic(diagnostic: &api::Diagnostic) -> kit::Diagnostic {
    let code = match diagnostic.code {
        api::DiagnosticCode::Lex => kit::DiagnosticCode::Lex,
        api::DiagnosticCode::Parse => kit::DiagnosticCode::Parse,
        api::DiagnosticCode::AstDepth => kit::DiagnosticCode::AstDepth,
    };
    let safe_message = diagnostic.safe_message.clone();
    kit::Diagnostic { code, line: diagnostic.line, column: diagnostic.column, safe_message }
}

// src/cap/ calls all that follows.

/// The engine's own handle on a real folder, on which the containment cases run.
pub fn open_os_directory(
    folder: &std::path::Path,
    policy_id: NonZeroU128,
    symlink_policy: api::SymlinkPolicy,
) -> Step<Arc<dyn api::DirectoryHandle>> {
    Ok(Arc::new(api::OsDirectory::open(folder, policy_id, symlink_policy).map_err(refused)?))
}

/// Methods that your `DirectoryHandle` requires beyond CAP's, such as
/// `fn as_any(&self) -> &dyn std::any::Any { self }`.
macro_rules! extra_directory_methods {
    () => {};
}
pub(crate) use extra_directory_methods;

pub fn adapter_error(failure: kit::HostFailure) -> api::AdapterError {
    use kit::HostFailure::*;
    match failure {
        // As your own OS-backed handle reports it.
        NotFound => api::AdapterError::Host(api::HostError::not_found()),
        HostError { error: kit::HostError { code, safe_message, retryable }, cause } => {
            api::AdapterError::Host(api::HostError { code, safe_message, retryable, cause })
        }
        Control { stop: kit::ControlStop::Cancelled } => {
            api::AdapterError::Control(api::ControlStop::Cancelled)
        }
        Control { stop } => unimplemented!("Phase 3: {stop:?}"),
        SecureResolutionUnsupported => api::AdapterError::SecureResolutionUnsupported,
    }
}

pub fn show_stop(stop: api::ControlStop) -> kit::ControlStop {
    match stop {
        api::ControlStop::Cancelled => kit::ControlStop::Cancelled,
    }
}

pub fn show_context(context: &api::CapabilityCallContext<'_>) -> kit::CallContext {
    let cancelled = Some(context.cancellation().is_cancelled());
    kit::CallContext { execution_id: context.execution_id().0.get(), deadline: None, cancelled }
}

pub fn value(given: kit::Value) -> api::Value {
    use kit::Value::*;
    match given {
        Null => api::Value::Null,
        Bool { value } => api::Value::Bool(value),
        Int { value } => api::Value::Int(value),
        Float { value } => api::Value::Float(value.parse().unwrap()),
        Str { value } => api::Value::Str(value),
        List { items } => api::Value::List(items.into_iter().map(value).collect()),
        Dict { entries } => {
            api::Value::Dict(entries.into_iter().map(|it| (it.key, value(it.value))).collect())
        }
        Error { code, message } => api::Value::Error { code, message },
        Fn => unimplemented!("a host cannot make a function"),
    }
}

pub fn show_value(value: &api::Value) -> kit::Value {
    use api::Value::*;
    let entry = |(key, value): (&String, _)| kit::ValueEntries {
        key: key.clone(),
        value: show_value(value),
    };
    match value {
        Null => kit::Value::Null,
        Bool(value) => kit::Value::Bool { value: *value },
        Int(value) => kit::Value::Int { value: *value },
        Float(value) => kit::Value::Float { value: format!("{value:?}") },
        Str(value) => kit::Value::Str { value: value.clone() },
        List(items) => kit::Value::List { items: items.iter().map(show_value).collect() },
        Dict(entries) => kit::Value::Dict { entries: entries.iter().map(entry).collect() },
        Error { code, message } => {
            kit::Value::Error { code: code.clone(), message: message.clone() }
        }
        Fn { .. } => kit::Value::Fn,
    }
}

/// The kit also tries IDs that are too long. Report the refusal as a resolver of your own would.
pub fn module_id(id: String) -> Result<api::ModuleId, api::AdapterError> {
    api::ModuleId::new(id).map_err(|error| {
        let (code, safe_message) = ("invalid_module_id".into(), error.to_string());
        api::AdapterError::Host(api::HostError {
            code,
            safe_message,
            retryable: false,
            cause: None,
        })
    })
}

pub fn show_module_id(id: &api::ModuleId) -> String {
    id.as_str().into()
}

pub fn show_revision(revision: api::LanguageRevision) -> String {
    revision.as_str().into()
}

pub fn new_token() -> api::CancellationToken {
    api::CancellationToken::new()
}

/// Whether this call was the first.
pub fn cancel_token(token: &api::CancellationToken) -> bool {
    token.cancel()
}

/// Phase 3: reserve `amounts`, then settle; a commit is of `used`. Then add "reserve" to `orders`.
pub fn reserve(
    _context: &mut api::CapabilityCallContext<'_>,
    _amounts: &BTreeMap<kit::Resource, u64>,
    _settle: kit::OrderSettle,
    _used: &BTreeMap<kit::Resource, u64>,
) -> Result<(), kit::ControlStop> {
    unimplemented!("the order `reserve`")
}
