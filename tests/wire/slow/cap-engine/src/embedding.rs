//! What CAP leaves open, under the names that the starter's cap_adapter.rs assumes.

use crate::*;
use std::collections::BTreeMap;
use std::fmt;
use std::num::NonZeroU128;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::Arc;

#[derive(Debug)]
pub enum ConfigError {
    EmptyIdentifier,
    UnknownRevision,
    InvalidDescriptor,
    InvalidFilesystemPolicy,
    DuplicateCapability { kind: CapabilityKind },
}
#[derive(Debug)]
pub enum StartError {
    ContextPoisoned,
}
#[derive(Clone, Copy, Default)]
pub enum Backend {
    #[default]
    TreeWalk,
    VmExperimental,
}
#[derive(Debug)]
pub enum DiagnosticCode {
    Lex,
    Parse,
    AstDepth,
}
#[derive(Debug)]
pub struct Diagnostic {
    pub code: DiagnosticCode,
    pub line: Option<usize>,
    pub column: Option<usize>,
    pub safe_message: String,
}
#[derive(Debug)]
pub struct CompileErrors {
    pub diagnostics: Vec<Diagnostic>,
}
#[derive(Debug)]
pub struct Denial {
    pub code: DenialCode,
    pub capability: CapabilityKind,
    pub operation: Name,
    pub public_resource: Option<Name>,
}
#[derive(Debug)]
pub struct ScriptError {
    pub code: String,
    pub safe_message: String,
    pub line: Option<usize>,
    pub trace: Vec<(String, Option<usize>)>,
}
#[derive(Debug)]
pub struct HostError {
    pub code: String,
    pub safe_message: String,
    pub retryable: bool,
    pub cause: Option<String>,
}
#[derive(Clone, Copy)]
pub struct ExecutionId(pub NonZeroU128);
pub struct CompiledScript {
    pub source_hash: [u8; 32],
    source: String,
}
pub struct LinkedModule {
    pub id: ModuleId,
    pub source_hash: [u8; 32],
}
pub struct LinkedScript {
    pub graph_hash: [u8; 32],
    pub script_hash: [u8; 32],
    pub modules: Vec<LinkedModule>,
    source: String,
}

#[derive(Debug)]
pub enum Value {
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    Str(String),
    List(Vec<Value>),
    Dict(BTreeMap<String, Value>),
    Error { code: String, message: String },
    Fn,
}

#[derive(Debug)]
pub enum LinkError {
    Denied(Denial),
    Resolve(HostError),
    InvalidModule { module: ModuleId, diagnostics: Vec<Diagnostic> },
    Cycle { chain: Vec<ModuleId> },
    DepthExceeded { limit: usize },
    EngineMismatch,
    Cancelled,
    InternalFailure { fault_id: u128, safe_message: String },
}

#[derive(Debug)]
pub enum ExecutionOutcome {
    Completed,
    Exited { code: u8 },
    RuntimeError { error: ScriptError },
    Cancelled,
    InternalFailure { fault_id: u128, safe_message: String },
}

macro_rules! display_as_debug {
    ($($name:ident)*) => {$(
        impl fmt::Display for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Debug::fmt(self, formatter)
            }
        }
    )*};
}
display_as_debug!(ConfigError StartError CompileErrors LinkError ExecutionOutcome);

impl HostError {
    pub fn not_found() -> Self {
        Self { code: "not_found".into(), safe_message: String::new(), retryable: false, cause: None }
    }
}

#[derive(Debug)]
pub struct Name(pub(crate) String);
pub type ModuleId = Name;
pub type SourceId = Name;

impl Name {
    pub fn new(text: String) -> Result<Self, ConfigError> {
        if text.is_empty() {
            Err(ConfigError::EmptyIdentifier)
        } else {
            Ok(Self(text))
        }
    }
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

pub struct LanguageRevision;

impl LanguageRevision {
    pub const CURRENT: Self = Self;
    pub fn parse(text: &str) -> Result<Self, ConfigError> {
        (text == Self.as_str()).then_some(Self).ok_or(ConfigError::UnknownRevision)
    }
    pub fn as_str(&self) -> &'static str {
        "0.11"
    }
}

#[derive(Clone, Default)]
pub struct CancellationToken(Arc<AtomicBool>);

impl CancellationToken {
    pub fn new() -> Self {
        Self::default()
    }
    pub fn cancel(&self) -> bool {
        !self.0.swap(true, SeqCst)
    }
    pub fn is_cancelled(&self) -> bool {
        self.0.load(SeqCst)
    }
}

pub struct Request {
    pub id: ExecutionId,
    pub capabilities: CapabilitySet,
    pub arguments: Vec<String>,
    pub cancellation: CancellationToken,
}

impl Request {
    pub fn new(id: ExecutionId) -> Self {
        Self { id, capabilities: CapabilitySet::empty(), arguments: vec![], cancellation: CancellationToken::new() }
    }
}

pub struct ExecutionContext;

impl ExecutionContext {
    pub fn clear_user_state(&mut self) -> Result<(), StartError> {
        Ok(())
    }
}

#[derive(Default)]
pub struct Engine {
    registry: HostFunctionRegistry,
    backend: Backend,
}
#[derive(Default)]
pub struct EngineBuilder(Engine);

impl EngineBuilder {
    pub fn host_functions(self, registry: HostFunctionRegistry) -> Self {
        Self(Engine { registry, ..self.0 })
    }
    pub fn backend(self, backend: Backend) -> Self {
        Self(Engine { backend, ..self.0 })
    }
    pub fn allow_experimental(self, _: bool) -> Self {
        self
    }
    pub fn language_revision(self, _: LanguageRevision) -> Self {
        self
    }
    pub fn build(self) -> Result<Engine, ConfigError> {
        Ok(self.0)
    }
}

impl Engine {
    pub fn builder() -> EngineBuilder {
        EngineBuilder::default()
    }
    pub fn backend(&self) -> Backend {
        self.backend
    }
    pub fn create_context(&self) -> ExecutionContext {
        ExecutionContext
    }
    pub fn compile(&self, _: SourceId, source: &str) -> Result<CompiledScript, CompileErrors> {
        Ok(CompiledScript { source_hash: [0; 32], source: source.into() })
    }
    pub fn link(&self, script: &CompiledScript, request: Request) -> Result<LinkedScript, LinkError> {
        let mut modules = vec![];
        let source = language::with_imports(&script.source, None, &request, &mut modules)?;
        Ok(LinkedScript { graph_hash: [0; 32], script_hash: [0; 32], modules, source })
    }
    pub fn run(
        &self,
        script: &LinkedScript,
        _: &mut ExecutionContext,
        request: Request,
    ) -> Result<ExecutionOutcome, StartError> {
        Ok(language::run(&script.source, &self.registry, &request))
    }
}

pub fn redact_call(descriptor: &HostFunctionDescriptor, arguments: &[Value], result: &Value) -> (Vec<String>, String) {
    (arguments.iter().map(|value| format!("{value:?}")).collect(), format!("{descriptor:?} {result:?}"))
}
