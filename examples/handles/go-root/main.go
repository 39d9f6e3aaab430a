// A directory handle on os.Root, for capconf's `handle` target. All containment is the library's.
package main

import (
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"log"
	"os"
	"path"
	"strconv"
	"strings"
	"syscall"
)

type params struct {
	Root, ToRoot, Folder, Kind string
	Path, From, To             []string
	Request                    struct{ Kind, Mode string }
	Write                      *string
	FollowFinal, Replace       bool
}

type object = map[string]any

var roots = map[string]*os.Root{}

var openFlags = map[string]int{
	"ReadExisting":  os.O_RDONLY,
	"WriteExisting": os.O_WRONLY,
	"CreateNew":     os.O_WRONLY | os.O_CREATE | os.O_EXCL,
	"Upsert":        os.O_WRONLY | os.O_CREATE,
	"Truncate":      os.O_TRUNC,
	"Append":        os.O_APPEND,
}

var kinds = map[fs.FileMode]string{0: "File", fs.ModeDir: "Directory", fs.ModeSymlink: "Symlink"}

func openFile(root *os.Root, name string, p params) (object, error) {
	// O_NONBLOCK: never wait for the other end of a FIFO.
	file, err := root.OpenFile(name, openFlags[p.Request.Kind]|openFlags[p.Request.Mode]|syscall.O_NONBLOCK, 0o666)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if p.Write != nil {
		_, err = io.Copy(file, hex.NewDecoder(strings.NewReader(*p.Write)))
		return object{}, err
	}
	bytes, err := io.ReadAll(file)
	return object{"bytes": hex.EncodeToString(bytes)}, err
}

func metadata(stat func(string) (fs.FileInfo, error), name string) (object, error) {
	info, err := stat(name)
	if err != nil {
		return nil, err
	}
	kind, known := kinds[info.Mode().Type()]
	if !known {
		kind = "Other"
	}
	return object{"kind": kind, "sizeBytes": strconv.FormatInt(info.Size(), 10)}, nil
}

func openFolder(root *os.Root, name string) (*os.File, error) {
	return root.OpenFile(name, os.O_RDONLY|syscall.O_DIRECTORY, 0)
}

func list(root *os.Root, name string) (object, error) {
	folder, err := openFolder(root, name)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	names, err := folder.Readdirnames(-1)
	return object{"names": names}, err
}

// Root.Remove takes files and empty folders alike, and CAP asks for one or the other.
func remove(root *os.Root, name, kind string) error {
	if info, err := root.Lstat(name); err == nil && info.IsDir() != (kind == "EmptyDirectory") {
		return errors.New("it is of the other kind")
	}
	return root.Remove(name)
}

// Root.Rename cannot cross roots, so each root opens its parent folder, and the move is between those.
func rename(root, toRoot *os.Root, from, to string, replace bool) error {
	// A handle for production needs RENAME_NOREPLACE, which has no gap.
	if _, err := toRoot.Lstat(to); err == nil && !replace {
		return fs.ErrExist
	}
	source, err := openFolder(root, path.Dir(from))
	if err != nil {
		return err
	}
	defer source.Close()
	destination, err := openFolder(toRoot, path.Dir(to))
	if err != nil {
		return err
	}
	defer destination.Close()
	return syscall.Renameat(int(source.Fd()), path.Base(from), int(destination.Fd()), path.Base(to))
}

func perform(method string, p params) (result object, err error) {
	root, name := roots[p.Root], path.Join(p.Path...)
	switch method {
	case "handshake":
		return object{"protocol": 1, "pid": os.Getpid()}, nil
	case "openRoot":
		roots[p.Root], err = os.OpenRoot(p.Folder)
	case "closeRoot":
		delete(roots, p.Root)
		err = root.Close()
	case "openFile":
		return openFile(root, name, p)
	case "metadata":
		if p.FollowFinal {
			return metadata(root.Stat, name)
		}
		return metadata(root.Lstat, name)
	case "list":
		return list(root, name)
	case "createDir":
		err = root.Mkdir(name, 0o777)
	case "remove":
		err = remove(root, name, p.Kind)
	case "rename":
		err = rename(root, roots[p.ToRoot], path.Join(p.From...), path.Join(p.To...), p.Replace)
	default:
		log.Fatal("there is no method ", method)
	}
	return object{}, err
}

func pipe(variable string, flag int) *os.File {
	file, err := os.OpenFile(os.Getenv(variable), flag, 0)
	if err != nil {
		log.Fatal("start this program with capconf: ", err)
	}
	return file
}

func main() {
	requests := json.NewDecoder(pipe("CAPCONF_WIRE_READ", os.O_RDONLY))
	replies := json.NewEncoder(pipe("CAPCONF_WIRE_WRITE", os.O_WRONLY))
	for requests.More() {
		var request struct {
			ID     int
			Method string
			Params params
		}
		if err := requests.Decode(&request); err != nil {
			log.Fatal(err)
		}
		result, err := perform(request.Method, request.Params)
		// The path in an error may be the host's, which no script may see.
		if withPath := (*fs.PathError)(nil); errors.As(err, &withPath) {
			err = withPath.Err
		}
		if err != nil {
			result = object{"refused": err.Error()}
		}
		if err := replies.Encode(object{"jsonrpc": "2.0", "id": request.ID, "result": result}); err != nil {
			log.Fatal(err)
		}
	}
}
