package mpi

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"syscall"
)

// An errorClass is an error code too. Only the routines for files return one: any other error is a finding.
type errorClass struct {
	name, text string
	cause      error
}

// errorClasses are in the order of their codes, which objects hold.
var errorClasses = func() (all []errorClass) {
	known := map[string]errorClass{
		"SUCCESS":          {text: "No MPI error"},
		"ERR_ACCESS":       {text: "Permission denied", cause: fs.ErrPermission},
		"ERR_BAD_FILE":     {text: "Invalid file name", cause: syscall.EISDIR},
		"ERR_FILE_EXISTS":  {text: "File exists", cause: fs.ErrExist},
		"ERR_IO":           {text: "Other I/O error"},
		"ERR_NO_SPACE":     {text: "Not enough space for file", cause: syscall.ENOSPC},
		"ERR_NO_SUCH_FILE": {text: "File does not exist", cause: fs.ErrNotExist},
	}
	for name := range strings.FieldsSeq(`SUCCESS ERR_BUFFER ERR_COUNT ERR_TYPE ERR_TAG ERR_COMM ERR_RANK ERR_ROOT ERR_GROUP
		ERR_OP ERR_TOPOLOGY ERR_DIMS ERR_ARG ERR_UNKNOWN ERR_TRUNCATE ERR_OTHER ERR_INTERN ERR_IN_STATUS ERR_PENDING ERR_REQUEST
		ERR_ACCESS ERR_AMODE ERR_BAD_FILE ERR_FILE ERR_FILE_EXISTS ERR_IO ERR_NO_MEM ERR_NO_SPACE ERR_NO_SUCH_FILE
		ERR_ASSERT ERR_BASE ERR_CONVERSION ERR_DISP ERR_DUP_DATAREP ERR_FILE_IN_USE ERR_INFO ERR_INFO_KEY ERR_INFO_NOKEY ERR_INFO_VALUE
		ERR_KEYVAL ERR_LOCKTYPE ERR_NAME ERR_NOT_SAME ERR_PORT ERR_QUOTA ERR_READ_ONLY ERR_RMA_CONFLICT ERR_RMA_SYNC ERR_SERVICE ERR_SIZE
		ERR_SPAWN ERR_UNSUPPORTED_DATAREP ERR_UNSUPPORTED_OPERATION ERR_WIN ERR_LASTCODE`) {
		class := known[name]
		class.name = name
		all = append(all, class)
	}
	return all
}()

func (c errorClass) code() int64 { return int64(slices.Index(errorClasses, c)) }

func classOf(err error) errorClass {
	i := slices.IndexFunc(errorClasses, func(c errorClass) bool { return c.cause != nil && errors.Is(err, c.cause) })
	if i < 0 {
		i = slices.IndexFunc(errorClasses, func(c errorClass) bool { return c.name == "ERR_IO" })
	}
	return errorClasses[i]
}

func errorString(k *call) {
	code := k.integer(0)
	text := fmt.Sprint("MPI error ", code)
	if code >= 0 && code < int64(len(errorClasses)) {
		text = cmp.Or(errorClasses[code].text, text)
	}
	k.setText(1, text)
}

// A handler is never called, since an error is a finding.
var errorRoutines = []routine{
	{"Error_string", "int, char *, int *", errorString},
	{"Error_class", "int, int *", func(k *call) { k.set(1, k.integer(0)) }},
	{"Comm_set_errhandler", "MPI_Comm, MPI_Errhandler", setHandler},
	{"Errhandler_set", "MPI_Comm, MPI_Errhandler", setHandler},
	{"Comm_get_errhandler", "MPI_Comm, MPI_Errhandler *", getHandler},
	{"Errhandler_get", "MPI_Comm, MPI_Errhandler *", getHandler},
	{"Comm_create_errhandler", "MPI_Handler_function *, MPI_Errhandler *", createHandler},
	{"Errhandler_create", "MPI_Handler_function *, MPI_Errhandler *", createHandler},
	{"Errhandler_free", "MPI_Errhandler *", func(k *call) { k.set(0, nullHandler) }},
}

func setHandler(k *call)    { k.member(0).handler = k.integer(1) }
func getHandler(k *call)    { k.set(1, cmp.Or(k.member(0).handler, errorsAreFatal)) }
func createHandler(k *call) { k.set(1, userHandler) }
