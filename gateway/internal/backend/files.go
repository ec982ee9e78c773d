package backend

import (
	"mime"
	"net/http"

	"github.com/labstack/echo/v4"
)

// WorkbookType is the media type of an XLSX workbook.
const WorkbookType = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

// SendWorkbook answers with a workbook, for a browser to save under a name.
func SendWorkbook(c echo.Context, name string, workbook []byte) error {
	SaveAs(c, name+".xlsx")
	return c.Blob(http.StatusOK, WorkbookType, workbook)
}

// SaveAs has a browser save the answer as a file.
func SaveAs(c echo.Context, filename string) {
	c.Response().Header().Set(echo.HeaderContentDisposition, mime.FormatMediaType("attachment", map[string]string{"filename": filename}))
}
