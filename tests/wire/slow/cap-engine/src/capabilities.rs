//! CAP's sets and registries.

use crate::*;
use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroU128;
use std::sync::Arc;

type Config<T> = Result<T, ConfigError>;

#[derive(Debug)]
pub struct EnvironmentValue(pub String, pub DataClassification);

impl EnvironmentValue {
    pub fn new(value: impl Into<String>, classification: DataClassification) -> Config<Self> {
        Ok(Self(value.into(), classification))
    }
}

pub struct EnvironmentSnapshot(pub(crate) BTreeMap<String, EnvironmentValue>);

impl EnvironmentSnapshot {
    pub fn from_entries(entries: impl IntoIterator<Item = (String, EnvironmentValue)>) -> Config<Self> {
        Ok(Self(entries.into_iter().collect()))
    }
}

pub struct MountName(pub(crate) String);

impl MountName {
    pub fn new(value: impl Into<String>) -> Config<Self> {
        Ok(Self(value.into()))
    }
}

pub struct FilesystemRoot {
    pub mount: MountName,
    pub policy_id: NonZeroU128,
    pub operations: BTreeSet<FsOperation>,
    pub symlink_policy: SymlinkPolicy,
    pub adapter: Arc<dyn DirectoryHandle>,
}

impl FilesystemRoot {
    pub fn new(
        mount: MountName,
        policy_id: NonZeroU128,
        operations: BTreeSet<FsOperation>,
        symlink_policy: SymlinkPolicy,
        adapter: Arc<dyn DirectoryHandle>,
    ) -> Config<Self> {
        let agrees = adapter.policy_id() == policy_id && adapter.symlink_policy() == symlink_policy;
        let root = Self { mount, policy_id, operations, symlink_policy, adapter };
        agrees.then_some(root).ok_or(ConfigError::InvalidFilesystemPolicy)
    }
}

pub struct FilesystemCapability(pub(crate) Vec<FilesystemRoot>);

impl FilesystemCapability {
    pub fn new(roots: impl IntoIterator<Item = FilesystemRoot>) -> Config<Self> {
        let roots: Vec<_> = roots.into_iter().collect();
        let clash = |a: &FilesystemRoot| {
            roots.iter().any(|b| a.policy_id == b.policy_id && !Arc::ptr_eq(&a.adapter, &b.adapter))
        };
        if roots.iter().any(clash) {
            Err(ConfigError::InvalidFilesystemPolicy)
        } else {
            Ok(Self(roots))
        }
    }
}

pub struct ProcessExit(NonZeroU128);

impl ProcessExit {
    pub const fn new(policy_id: NonZeroU128) -> Self {
        Self(policy_id)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HostFunctionId(NonZeroU128);

impl HostFunctionId {
    pub const fn new(value: NonZeroU128) -> Self {
        Self(value)
    }
}

/// Its byte for each kind is the last byte of that grant's policy ID.
pub struct CapabilitySetId([u8; 32]);

impl CapabilitySetId {
    pub const fn as_bytes(&self) -> &[u8; 32] {
        &self.0
    }
}

#[derive(Default)]
pub struct CapabilitySetBuilder {
    id: [u8; 32],
    pub(crate) environment: Option<EnvironmentSnapshot>,
    pub(crate) clock: Option<Arc<dyn Clock>>,
    pub(crate) stdin: Option<Arc<dyn Input>>,
    pub(crate) stdout: Option<Arc<dyn Output>>,
    pub(crate) filesystem: Option<FilesystemCapability>,
    pub(crate) resolver: Option<Arc<dyn ModuleResolver>>,
}

impl CapabilitySetBuilder {
    fn once(mut self, kind: CapabilityKind, policy_id: NonZeroU128) -> Config<Self> {
        let earlier = std::mem::replace(&mut self.id[kind as usize], policy_id.get() as u8);
        if earlier == 0 {
            Ok(self)
        } else {
            Err(ConfigError::DuplicateCapability { kind })
        }
    }
    pub fn environment(self, value: EnvironmentSnapshot) -> Config<Self> {
        Self { environment: Some(value), ..self }.once(CapabilityKind::Environment, NonZeroU128::MAX)
    }
    pub fn clock(self, value: Arc<dyn Clock>) -> Config<Self> {
        Self { clock: Some(value.clone()), ..self }.once(CapabilityKind::Clock, value.policy_id())
    }
    pub fn stdin(self, value: Arc<dyn Input>) -> Config<Self> {
        Self { stdin: Some(value.clone()), ..self }.once(CapabilityKind::Stdin, value.policy_id())
    }
    pub fn stdout(self, value: Arc<dyn Output>) -> Config<Self> {
        Self { stdout: Some(value.clone()), ..self }.once(CapabilityKind::Stdout, value.policy_id())
    }
    pub fn filesystem(self, value: FilesystemCapability) -> Config<Self> {
        Self { filesystem: Some(value), ..self }.once(CapabilityKind::Filesystem, NonZeroU128::MAX)
    }
    pub fn process_exit(self, value: ProcessExit) -> Config<Self> {
        self.once(CapabilityKind::ProcessExit, value.0)
    }
    pub fn module_resolver(self, value: Arc<dyn ModuleResolver>) -> Config<Self> {
        Self { resolver: Some(value.clone()), ..self }.once(CapabilityKind::ModuleResolver, value.policy_id())
    }
    pub fn grant_host_function(self, id: HostFunctionId) -> Config<Self> {
        self.once(CapabilityKind::HostFunction, id.0)
    }
    pub fn build(self) -> CapabilitySet {
        CapabilitySet(Arc::new(self))
    }
}

#[derive(Clone)]
pub struct CapabilitySet(pub(crate) Arc<CapabilitySetBuilder>);

impl CapabilitySet {
    pub fn empty() -> Self {
        Self::builder().build()
    }
    pub fn builder() -> CapabilitySetBuilder {
        CapabilitySetBuilder::default()
    }
    pub fn id(&self) -> CapabilitySetId {
        CapabilitySetId(self.0.id)
    }
    pub fn contains(&self, kind: CapabilityKind) -> bool {
        self.0.id[kind as usize] != 0
    }
}

impl std::fmt::Debug for CapabilitySet {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("a set")
    }
}

#[derive(Default)]
pub struct HostFunctionRegistry(pub(crate) Vec<Arc<dyn HostFunction>>);
pub struct HostFunctionRegistryBuilder(HostFunctionRegistry);

impl HostFunctionRegistry {
    pub fn builder() -> HostFunctionRegistryBuilder {
        HostFunctionRegistryBuilder(Self::default())
    }
}

impl HostFunctionRegistryBuilder {
    pub fn register(mut self, function: Arc<dyn HostFunction>) -> Config<Self> {
        if function.descriptor().may_block {
            return Err(ConfigError::InvalidDescriptor);
        }
        self.0 .0.push(function);
        Ok(self)
    }
    pub fn build(self) -> Config<HostFunctionRegistry> {
        Ok(self.0)
    }
}
