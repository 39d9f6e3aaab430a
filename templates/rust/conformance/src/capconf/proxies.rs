//! One proxy for each host trait of CAP. Each holds the handle of a fake in the kit. Implement the
//! engine's trait on it, converting the arguments one way and the result the other.

use super::messages::*;
use super::orders::CallSite;

pub type HostResult<T> = Result<T, HostFailure>;
type Site<'a> = &'a mut dyn CallSite;

/// Makes a host call on a proxy's fake, and carries out the orders in the reply.
macro_rules! ask {
    ($proxy:ident, $site:ident, $method:ident, $params:ident { $($fields:tt)* }) => {
        host::$method($params { target: $proxy.0.clone(), context: $site.context(), $($fields)* })
            .ready($site)
    };
}

/// `Clock`, from the `fake` of a grant.
pub struct ClockProxy(pub String);

impl ClockProxy {
    pub fn now_utc(&self, site: Site) -> HostResult<std::time::SystemTime> {
        use std::time::{Duration, UNIX_EPOCH};
        let now = ask!(self, site, clock_now, ClockNowParams {})?;
        let seconds = Duration::from_secs(now.unix_seconds.unsigned_abs());
        let whole = if now.unix_seconds < 0 { UNIX_EPOCH - seconds } else { UNIX_EPOCH + seconds };
        Ok(whole + Duration::from_nanos(now.nanos as u64))
    }
}

/// `Input`, from the `fake` of a grant.
pub struct InputProxy(pub String);

impl InputProxy {
    /// `None` at the end of input.
    pub fn read_line(&self, site: Site, max_bytes: Option<u64>) -> HostResult<Option<String>> {
        Ok(ask!(self, site, stdin_read_line, StdinReadLineParams { max_bytes })?.line)
    }
}

/// `Output`, from the `fake` of a grant.
pub struct OutputProxy(pub String);

impl OutputProxy {
    pub fn write_all(&self, site: Site, bytes: &[u8]) -> HostResult<()> {
        ask!(self, site, stdout_write, StdoutWriteParams { bytes: bytes.into() })
    }

    pub fn flush(&self, site: Site) -> HostResult<()> {
        ask!(self, site, stdout_flush, StdoutFlushParams {})
    }
}

/// `DirectoryHandle`, from the `handle` of a mount's directory. A path is its components.
pub struct DirectoryProxy(pub String);

impl DirectoryProxy {
    pub fn open_file(
        &self,
        site: Site,
        path: Vec<String>,
        request: OpenFileRequest,
    ) -> HostResult<FileProxy> {
        Ok(FileProxy(ask!(self, site, dir_open_file, DirOpenFileParams { path, request })?.file))
    }

    pub fn create_dir(&self, site: Site, path: Vec<String>) -> HostResult<()> {
        ask!(self, site, dir_create_dir, DirCreateDirParams { path })
    }

    pub fn metadata(
        &self,
        site: Site,
        path: Vec<String>,
        follow_final: bool,
    ) -> HostResult<PublicMetadata> {
        ask!(self, site, dir_metadata, DirMetadataParams { path, follow_final })
    }

    pub fn list(
        &self,
        site: Site,
        path: Vec<String>,
        max_entries: Option<u64>,
    ) -> HostResult<Vec<DirectoryEntry>> {
        Ok(ask!(self, site, dir_list, DirListParams { path, max_entries })?.entries)
    }

    pub fn remove(&self, site: Site, path: Vec<String>, kind: DirRemoveKind) -> HostResult<()> {
        ask!(self, site, dir_remove, DirRemoveParams { path, kind })
    }

    /// `to_directory` is the handle of the directory that the engine passed as the destination.
    pub fn rename(
        &self,
        site: Site,
        from: Vec<String>,
        to_directory: String,
        to: Vec<String>,
        replace: bool,
    ) -> HostResult<()> {
        ask!(self, site, dir_rename, DirRenameParams { from, to_directory, to, replace })
    }
}

/// `FileHandle`, from `DirectoryProxy::open_file`.
pub struct FileProxy(pub String);

impl FileProxy {
    pub fn read_to_end(&self, site: Site, max_bytes: Option<u64>) -> HostResult<Vec<u8>> {
        Ok(ask!(self, site, file_read_to_end, FileReadToEndParams { max_bytes })?.bytes)
    }

    pub fn write_all(&self, site: Site, bytes: &[u8]) -> HostResult<()> {
        ask!(self, site, file_write, FileWriteParams { bytes: bytes.into() })
    }

    pub fn metadata(&self, site: Site) -> HostResult<PublicMetadata> {
        ask!(self, site, file_metadata, FileMetadataParams {})
    }
}

/// `ModuleResolver`, from the `fake` of a grant.
pub struct ResolverProxy(pub String);

impl ResolverProxy {
    /// The module's ID, source and classification.
    pub fn resolve(
        &self,
        site: Site,
        importer: Option<String>,
        specifier: String,
        language_revision: String,
    ) -> HostResult<(String, SourceProxy, Classification)> {
        let module = ask!(
            self,
            site,
            resolver_resolve,
            ResolverResolveParams { importer, specifier, language_revision }
        )?;
        Ok((module.id, SourceProxy(module.source), module.classification))
    }
}

/// `ModuleSource`, from `ResolverProxy::resolve`.
pub struct SourceProxy(pub String);

impl SourceProxy {
    /// `None` at the end of the source.
    pub fn read_chunk(&self, site: Site, max_bytes: u64) -> HostResult<Option<Vec<u8>>> {
        Ok(ask!(self, site, source_read_chunk, SourceReadChunkParams { max_bytes })?.bytes)
    }
}

/// `HostFunction`, from the `fake` of a registration.
pub struct FunctionProxy(pub String);

impl FunctionProxy {
    pub fn call(&self, site: Site, arguments: Vec<Value>) -> HostResult<Value> {
        ask!(self, site, function_call, FunctionCallParams { arguments })
    }
}
