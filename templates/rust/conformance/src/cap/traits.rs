//! The host traits of CAP, each implemented by calling a fake in the kit.

use super::objects::handle_of;
use super::site::Site;
use crate::adapter::{self, api};
use crate::capconf::{self as kit, CallSite, HostResult};
use std::num::{NonZeroU128, NonZeroU64, NonZeroUsize};
use std::time::SystemTime;

type Context<'call> = api::CapabilityCallContext<'call>;
type Answer<T> = Result<T, api::AdapterError>;

fn ask<T>(
    context: &mut Context<'_>,
    call: impl FnOnce(&mut dyn CallSite) -> HostResult<T>,
) -> Answer<T> {
    call(&mut Site::Capability(context)).map_err(adapter::adapter_error)
}

fn components(path: &api::RelativePath) -> Vec<String> {
    path.components().map(String::from).collect()
}

/// A proxy, with the policy ID of its grant.
pub struct Granted<Proxy> {
    pub proxy: Proxy,
    pub policy_id: NonZeroU128,
}

impl api::Clock for Granted<kit::ClockProxy> {
    fn policy_id(&self) -> NonZeroU128 {
        self.policy_id
    }

    fn now_utc(&self, context: &mut Context<'_>) -> Answer<SystemTime> {
        ask(context, |site| self.proxy.now_utc(site))
    }
}

impl api::Input for Granted<kit::InputProxy> {
    fn policy_id(&self) -> NonZeroU128 {
        self.policy_id
    }

    fn read_line(
        &self,
        context: &mut Context<'_>,
        limit: api::ReadLimit,
    ) -> Answer<api::InputLine> {
        let line = ask(context, |site| self.proxy.read_line(site, limit.max_bytes.map(u64::from)))?;
        Ok(line.map_or(api::InputLine::Eof, api::InputLine::Line))
    }
}

impl api::Output for Granted<kit::OutputProxy> {
    fn policy_id(&self) -> NonZeroU128 {
        self.policy_id
    }

    fn write_all(&self, context: &mut Context<'_>, bytes: &[u8]) -> Answer<()> {
        ask(context, |site| self.proxy.write_all(site, bytes))
    }

    fn flush(&self, context: &mut Context<'_>) -> Answer<()> {
        ask(context, |site| self.proxy.flush(site))
    }
}

pub struct Directory {
    pub proxy: kit::DirectoryProxy,
    pub policy_id: NonZeroU128,
    pub symlink_policy: api::SymlinkPolicy,
}

impl api::DirectoryHandle for Directory {
    adapter::extra_directory_methods!();

    fn policy_id(&self) -> NonZeroU128 {
        self.policy_id
    }

    fn symlink_policy(&self) -> api::SymlinkPolicy {
        self.symlink_policy
    }

    fn open_file(
        &self,
        context: &mut Context<'_>,
        path: &api::RelativePath,
        request: api::OpenFileRequest,
    ) -> Answer<Box<dyn api::FileHandle>> {
        let file =
            ask(context, |site| self.proxy.open_file(site, components(path), request.into()))?;
        Ok(Box::new(file))
    }

    fn create_dir(&self, context: &mut Context<'_>, path: &api::RelativePath) -> Answer<()> {
        ask(context, |site| self.proxy.create_dir(site, components(path)))
    }

    fn metadata(
        &self,
        context: &mut Context<'_>,
        path: &api::RelativePath,
        follow_final: bool,
    ) -> Answer<api::PublicMetadata> {
        ask(context, |site| self.proxy.metadata(site, components(path), follow_final))
            .map(Into::into)
    }

    fn list(
        &self,
        context: &mut Context<'_>,
        path: &api::RelativePath,
        max_entries: Option<NonZeroU64>,
    ) -> Answer<Vec<api::DirectoryEntry>> {
        let most = max_entries.map(u64::from);
        let entries = ask(context, |site| self.proxy.list(site, components(path), most))?;
        Ok(entries.into_iter().map(Into::into).collect())
    }

    fn remove(
        &self,
        context: &mut Context<'_>,
        path: &api::RelativePath,
        kind: api::RemoveKind,
    ) -> Answer<()> {
        ask(context, |site| self.proxy.remove(site, components(path), kind.into()))
    }

    fn rename(
        &self,
        context: &mut Context<'_>,
        from: &api::RelativePath,
        to_directory: &dyn api::DirectoryHandle,
        to: &api::RelativePath,
        replace: bool,
    ) -> Answer<()> {
        // The kit fails the case for a destination that it never granted, and says so.
        let destination = handle_of(to_directory).unwrap_or_else(|| "an unknown directory".into());
        ask(context, |site| {
            self.proxy.rename(site, components(from), destination, components(to), replace)
        })
    }
}

impl api::FileHandle for kit::FileProxy {
    fn read_to_end(
        &mut self,
        context: &mut Context<'_>,
        max_bytes: Option<NonZeroU64>,
    ) -> Answer<Vec<u8>> {
        ask(context, |site| kit::FileProxy::read_to_end(self, site, max_bytes.map(u64::from)))
    }

    fn write_all(&mut self, context: &mut Context<'_>, bytes: &[u8]) -> Answer<()> {
        ask(context, |site| kit::FileProxy::write_all(self, site, bytes))
    }

    fn metadata(&self, context: &mut Context<'_>) -> Answer<api::PublicMetadata> {
        ask(context, |site| kit::FileProxy::metadata(self, site)).map(Into::into)
    }
}

impl api::ModuleResolver for Granted<kit::ResolverProxy> {
    fn policy_id(&self) -> NonZeroU128 {
        self.policy_id
    }

    fn resolve(
        &self,
        context: &mut Context<'_>,
        request: api::ResolveRequest<'_>,
    ) -> Answer<api::ResolvedModule> {
        let importer = request.importer.map(adapter::show_module_id);
        let revision = adapter::show_revision(request.language_revision);
        let (id, source, classification) = ask(context, |site| {
            self.proxy.resolve(site, importer, request.specifier.into(), revision)
        })?;
        Ok(api::ResolvedModule {
            id: adapter::module_id(id)?,
            source: Box::new(source),
            classification: classification.into(),
        })
    }
}

impl api::ModuleSource for kit::SourceProxy {
    fn read_chunk(
        &mut self,
        context: &mut Context<'_>,
        max_bytes: NonZeroUsize,
    ) -> Answer<api::ModuleChunk> {
        let most = max_bytes.get() as u64;
        let chunk = ask(context, |site| kit::SourceProxy::read_chunk(self, site, most))?;
        Ok(chunk.map_or(api::ModuleChunk::Eof, api::ModuleChunk::Bytes))
    }
}

pub struct Function {
    pub proxy: kit::FunctionProxy,
    pub descriptor: api::HostFunctionDescriptor,
}

impl api::HostFunction for Function {
    fn descriptor(&self) -> &api::HostFunctionDescriptor {
        &self.descriptor
    }

    fn call(
        &self,
        context: &mut api::HostCallContext<'_>,
        arguments: &[api::Value],
    ) -> Result<api::Value, api::HostCallError> {
        let arguments = arguments.iter().map(adapter::show_value).collect();
        let answer = self.proxy.call(&mut Site::Function(context), arguments);
        answer.map(adapter::value).map_err(|failure| match adapter::adapter_error(failure) {
            api::AdapterError::Host(error) => api::HostCallError::Host(error),
            api::AdapterError::Control(stop) => api::HostCallError::Control(stop),
            other => panic!("a host function cannot answer {other:?}"),
        })
    }
}
