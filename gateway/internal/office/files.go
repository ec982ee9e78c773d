package office

import (
	"mime"
	"net/http"
	"strings"
	"time"

	"github.com/labstack/echo/v4"
)

// WorkbookType is the media type of an XLSX workbook.
const WorkbookType = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

// SendWorkbook answers with a workbook, for a browser to save under a name.
func SendWorkbook(c echo.Context, name string, workbook []byte) error {
	c.Response().Header().Set(echo.HeaderContentDisposition, mime.FormatMediaType("attachment", map[string]string{"filename": name + ".xlsx"}))
	return c.Blob(http.StatusOK, WorkbookType, workbook)
}

// IsUpload reports whether a request is one of those that may be large. Each is read only once its sender is known.
func IsUpload(c echo.Context) bool {
	return c.Request().Method == http.MethodPost && (strings.HasSuffix(c.Path(), "/imports") || strings.HasSuffix(c.Path(), "/gate"))
}

// AwaitUpload gives a slow line the time that a large file takes.
func AwaitUpload(c echo.Context) {
	_ = http.NewResponseController(c.Response()).SetReadDeadline(time.Now().Add(15 * time.Minute)) // at worst, the usual minute holds
}
