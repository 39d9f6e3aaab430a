//! CAP's host traits, and the data that they pass.

use crate::*;
use std::num::{NonZeroU128, NonZeroU64, NonZeroUsize};

macro_rules! enums {
    ($($name:ident { $($variants:tt)* })*) => {$(
        #[derive(Clone, Copy, Debug, Eq, PartialEq, Ord, PartialOrd)]
        pub enum $name { $($variants)* }
    )*};
}

enums! {
    CapabilityKind { Environment, Clock, Stdin, Stdout, Filesystem, ProcessExit, ModuleResolver, HostFunction }
    DataClassification { Public, Sensitive, Secret }
    FsOperation { Read, Write, Create, Delete, Metadata, List, Import }
    SymlinkPolicy { DenyAll, FollowWithinRoot, OperateOnFinalEntry }
    WriteMode { Truncate, Append }
    OpenFileRequest {
        ReadExisting,
        WriteExisting { mode: WriteMode },
        CreateNew { mode: WriteMode },
        Upsert { mode: WriteMode },
    }
    EntryKind { File, Directory, Symlink, Other }
    RemoveKind { FileOrSymlink, EmptyDirectory }
    AuditValuePolicy { Omit, TypeOnly, LengthOnly }
    Arity { Exact(u16), Range { min: u16, max: u16 } }
    DenialCode { CapabilityNotGranted, OperationNotGranted, ResourceNotGranted, HostFunctionNotGranted }
    ControlStop { Cancelled }
}

#[derive(Debug)]
pub enum AdapterError {
    Host(HostError),
    Control(ControlStop),
    SecureResolutionUnsupported,
}
#[derive(Debug)]
pub enum HostCallError {
    Host(HostError),
    Control(ControlStop),
}
pub struct ReadLimit {
    pub max_bytes: Option<NonZeroU64>,
}
#[derive(Debug)]
pub enum InputLine {
    Line(String),
    Eof,
}
#[derive(Debug)]
pub struct PublicMetadata {
    pub kind: EntryKind,
    pub size_bytes: u64,
    pub readonly: bool,
}
#[derive(Debug)]
pub struct DirectoryEntry {
    pub name: String,
    pub kind: EntryKind,
}
pub enum ModuleChunk {
    Bytes(Vec<u8>),
    Eof,
}
pub struct ResolveRequest<'a> {
    pub importer: Option<&'a ModuleId>,
    pub specifier: &'a str,
    pub language_revision: LanguageRevision,
}
pub struct ResolvedModule {
    pub id: ModuleId,
    pub source: Box<dyn ModuleSource>,
    pub classification: DataClassification,
}
#[derive(Debug)]
pub struct HostCost {
    pub base_fuel: u64,
    pub per_argument_fuel: u64,
    pub per_value_unit_fuel: u64,
    pub max_result_bytes: Option<NonZeroU64>,
}

#[derive(Debug)]
pub struct HostFunctionDescriptor {
    pub id: HostFunctionId,
    pub name: String,
    pub arity: Arity,
    pub cost: HostCost,
    pub argument_audit: Vec<AuditValuePolicy>,
    pub result_audit: AuditValuePolicy,
    pub may_block: bool,
}

pub struct RelativePath(pub(crate) String);

impl RelativePath {
    pub fn components(&self) -> impl Iterator<Item = &str> {
        self.0.split('/')
    }
}

pub struct CapabilityCallContext<'a>(pub(crate) &'a Request);

impl CapabilityCallContext<'_> {
    pub fn execution_id(&self) -> ExecutionId {
        self.0.id
    }
    pub fn cancellation(&self) -> &CancellationToken {
        &self.0.cancellation
    }
    pub fn check_control(&mut self) -> Result<(), ControlStop> {
        if self.cancellation().is_cancelled() {
            Err(ControlStop::Cancelled)
        } else {
            Ok(())
        }
    }
}

pub struct HostCallContext<'a> {
    pub(crate) inner: CapabilityCallContext<'a>,
    pub(crate) charged: u64,
}

impl HostCallContext<'_> {
    pub fn check_control(&mut self) -> Result<(), HostCallError> {
        self.inner.check_control().map_err(HostCallError::Control)
    }
    pub fn charge_external(&mut self, units: u64) -> Result<(), HostCallError> {
        self.charged += units;
        Ok(())
    }
}

type Context<'a> = CapabilityCallContext<'a>;
pub(crate) type Answer<T> = Result<T, AdapterError>;

pub trait Clock: Send + Sync + 'static {
    fn policy_id(&self) -> NonZeroU128;
    fn now_utc(&self, context: &mut Context<'_>) -> Answer<std::time::SystemTime>;
}

pub trait Input: Send + Sync + 'static {
    fn policy_id(&self) -> NonZeroU128;
    fn read_line(&self, context: &mut Context<'_>, limit: ReadLimit) -> Answer<InputLine>;
}

pub trait Output: Send + Sync + 'static {
    fn policy_id(&self) -> NonZeroU128;
    fn write_all(&self, context: &mut Context<'_>, bytes: &[u8]) -> Answer<()>;
    fn flush(&self, context: &mut Context<'_>) -> Answer<()>;
}

pub trait DirectoryHandle: Send + Sync + 'static {
    fn policy_id(&self) -> NonZeroU128;
    fn symlink_policy(&self) -> SymlinkPolicy;
    fn open_file(
        &self,
        context: &mut Context<'_>,
        path: &RelativePath,
        request: OpenFileRequest,
    ) -> Answer<Box<dyn FileHandle>>;
    fn create_dir(&self, context: &mut Context<'_>, path: &RelativePath) -> Answer<()>;
    fn metadata(&self, context: &mut Context<'_>, path: &RelativePath, follow_final: bool) -> Answer<PublicMetadata>;
    fn list(
        &self,
        context: &mut Context<'_>,
        path: &RelativePath,
        max_entries: Option<NonZeroU64>,
    ) -> Answer<Vec<DirectoryEntry>>;
    fn remove(&self, context: &mut Context<'_>, path: &RelativePath, kind: RemoveKind) -> Answer<()>;
    fn rename(
        &self,
        context: &mut Context<'_>,
        from: &RelativePath,
        to_directory: &dyn DirectoryHandle,
        to: &RelativePath,
        replace: bool,
    ) -> Answer<()>;
}

pub trait FileHandle: Send + 'static {
    fn read_to_end(&mut self, context: &mut Context<'_>, max_bytes: Option<NonZeroU64>) -> Answer<Vec<u8>>;
    fn write_all(&mut self, context: &mut Context<'_>, bytes: &[u8]) -> Answer<()>;
    fn metadata(&self, context: &mut Context<'_>) -> Answer<PublicMetadata>;
}

pub trait ModuleSource: Send + 'static {
    fn read_chunk(&mut self, context: &mut Context<'_>, max_bytes: NonZeroUsize) -> Answer<ModuleChunk>;
}

pub trait ModuleResolver: Send + Sync + 'static {
    fn policy_id(&self) -> NonZeroU128;
    fn resolve(&self, context: &mut Context<'_>, request: ResolveRequest<'_>) -> Answer<ResolvedModule>;
}

pub trait HostFunction: Send + Sync + 'static {
    fn descriptor(&self) -> &HostFunctionDescriptor;
    fn call(&self, context: &mut HostCallContext<'_>, arguments: &[Value]) -> Result<Value, HostCallError>;
}

/// Answers every request with an error that names its folder, which shows that it was the one opened.
pub struct OsDirectory(String, NonZeroU128, SymlinkPolicy);

impl OsDirectory {
    pub fn open(folder: &std::path::Path, policy_id: NonZeroU128, policy: SymlinkPolicy) -> Result<Self, ConfigError> {
        Ok(Self(folder.display().to_string(), policy_id, policy))
    }
    fn refuse<T>(&self) -> Answer<T> {
        Err(AdapterError::Host(HostError { code: self.0.clone(), ..HostError::not_found() }))
    }
}

impl DirectoryHandle for OsDirectory {
    fn policy_id(&self) -> NonZeroU128 {
        self.1
    }
    fn symlink_policy(&self) -> SymlinkPolicy {
        self.2
    }
    fn open_file(&self, _: &mut Context<'_>, _: &RelativePath, _: OpenFileRequest) -> Answer<Box<dyn FileHandle>> {
        self.refuse()
    }
    fn create_dir(&self, _: &mut Context<'_>, _: &RelativePath) -> Answer<()> {
        self.refuse()
    }
    fn metadata(&self, _: &mut Context<'_>, _: &RelativePath, _: bool) -> Answer<PublicMetadata> {
        self.refuse()
    }
    fn list(&self, _: &mut Context<'_>, _: &RelativePath, _: Option<NonZeroU64>) -> Answer<Vec<DirectoryEntry>> {
        self.refuse()
    }
    fn remove(&self, _: &mut Context<'_>, _: &RelativePath, _: RemoveKind) -> Answer<()> {
        self.refuse()
    }
    fn rename(
        &self,
        _: &mut Context<'_>,
        _: &RelativePath,
        _: &dyn DirectoryHandle,
        _: &RelativePath,
        _: bool,
    ) -> Answer<()> {
        self.refuse()
    }
}
