//! Builds capability sets and registries. Nothing is checked here that the engine could check.

use super::convert::{descriptor, function_id, narrow};
use super::objects;
use super::traits::{Directory, Function, Granted};
use crate::adapter::{self, api};
use crate::capconf::{self as kit, Failure, Grant, Step};
use std::sync::Arc;

fn synchronous(cooperative: Option<bool>) -> Step<()> {
    match cooperative {
        Some(true) => Err(Failure::NotImplemented("cooperative adapters".into())),
        _ => Ok(()),
    }
}

fn granted<P>(proxy: P, policy_id: u128, cooperative: Option<bool>) -> Step<Arc<Granted<P>>> {
    synchronous(cooperative)?;
    Ok(Arc::new(Granted { proxy, policy_id: narrow(policy_id)? }))
}

fn open(directory: &kit::Directory) -> Step<Arc<dyn api::DirectoryHandle>> {
    synchronous(directory.cooperative)?;
    let policy_id = narrow(directory.policy_id)?;
    let symlink_policy = directory.symlink_policy.into();
    if let Some(folder) = &directory.os_path {
        return adapter::open_os_directory(folder.as_ref(), policy_id, symlink_policy);
    }
    let proxy = kit::DirectoryProxy(directory.handle.clone());
    Ok(Arc::new(Directory { proxy, policy_id, symlink_policy }))
}

fn root(mount: kit::Mount) -> Step<api::FilesystemRoot> {
    Ok(api::FilesystemRoot::new(
        api::MountName::new(mount.mount)?,
        narrow(mount.policy_id)?,
        mount.operations.into_iter().map(Into::into).collect(),
        mount.symlink_policy.into(),
        objects::directory(&mount.directory.handle, || open(&mount.directory))?,
    )?)
}

fn variable(entry: kit::EnvironmentEntry) -> Step<(String, api::EnvironmentValue)> {
    Ok((entry.key, api::EnvironmentValue::new(entry.value, entry.classification.into())?))
}

fn apply(builder: api::CapabilitySetBuilder, grant: Grant) -> Step<api::CapabilitySetBuilder> {
    Ok(match grant {
        Grant::Environment { entries } => {
            let entries = entries.into_iter().map(variable).collect::<Step<Vec<_>>>()?;
            builder.environment(api::EnvironmentSnapshot::from_entries(entries)?)
        }
        Grant::Clock { fake, policy_id, cooperative } => {
            builder.clock(granted(kit::ClockProxy(fake), policy_id, cooperative)?)
        }
        Grant::Stdin { fake, policy_id, cooperative } => {
            builder.stdin(granted(kit::InputProxy(fake), policy_id, cooperative)?)
        }
        Grant::Stdout { fake, policy_id, cooperative } => {
            builder.stdout(granted(kit::OutputProxy(fake), policy_id, cooperative)?)
        }
        Grant::ModuleResolver { fake, policy_id, cooperative } => {
            builder.module_resolver(granted(kit::ResolverProxy(fake), policy_id, cooperative)?)
        }
        Grant::Filesystem { mounts } => {
            let roots = mounts.into_iter().map(root).collect::<Step<Vec<_>>>()?;
            builder.filesystem(api::FilesystemCapability::new(roots)?)
        }
        Grant::ProcessExit { policy_id } => {
            builder.process_exit(api::ProcessExit::new(narrow(policy_id)?))
        }
        Grant::HostFunction { id } => builder.grant_host_function(function_id(id)?),
    }?)
}

pub fn capability_set(grants: Vec<Grant>) -> Step<api::CapabilitySet> {
    Ok(grants.into_iter().try_fold(api::CapabilitySet::builder(), apply)?.build())
}

/// The registry for the `host_functions` of `build_engine`.
pub fn registry(functions: Vec<kit::HostFunction>) -> Step<api::HostFunctionRegistry> {
    let mut builder = api::HostFunctionRegistry::builder();
    for function in functions {
        synchronous(function.cooperative)?;
        builder = builder.register(Arc::new(Function {
            proxy: kit::FunctionProxy(function.fake),
            descriptor: descriptor(function.descriptor)?,
        }))?;
    }
    Ok(builder.build()?)
}
