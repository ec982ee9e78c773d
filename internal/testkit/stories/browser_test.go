package stories_test

import (
	"context"
	_ "embed"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	screenshots = flag.String("screenshots", "", "save a picture of every page that the browser tests look at in this folder")

	//go:embed testdata/axe.min.js
	axe string
	//go:embed testdata/hand.js
	hand string
	//go:embed testdata/voice.js
	voice string
)

type screen struct {
	name          string
	width, height int64
}

var phone, desktop = screen{"phone", 390, 844}, screen{"desktop", 1360, 900}

func onEachScreen(t *testing.T, play func(*testing.T, screen)) {
	t.Helper()
	skipIfShort(t, "Chromium")
	t.Parallel()
	for _, s := range []screen{phone, desktop} {
		t.Run(s.name, func(t *testing.T) { play(t, s) })
	}
}

// A browser is one person at a headless Chromium. They go by what they can read, and tap with a real pointer.
type browser struct {
	*world
	screen
	ctx context.Context
}

func (w *world) browse(s screen) *browser {
	w.Helper()
	require.False(w, testing.Short(), "a test that uses Chromium begins with skipIfShort")
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("hide-scrollbars", true), chromedp.DisableGPU)
	if os.Geteuid() == 0 { // Chromium refuses to start as root otherwise
		options = append(options, chromedp.NoSandbox)
	}
	ctx, quit := chromedp.NewExecAllocator(context.WithoutCancel(w.Context()), options...)
	w.Cleanup(quit)
	ctx, closeTab := chromedp.NewContext(ctx)
	w.Cleanup(closeTab)
	require.NoError(w, chromedp.Do(ctx, chromedp.EmulateViewport(s.width, s.height)), "the browser tests need Chromium or Chrome")
	_, err := chromedp.Call(ctx, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: hand})
	require.NoError(w, err)
	return &browser{w, s, ctx}
}

func (b *browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	require.NoError(b, chromedp.Do(ctx, steps...))
}

// script calls a function of testdata/hand.js, and calls it again in the next page if this one goes away meanwhile.
func script[Result any](b *browser, function string, args ...string) Result {
	b.Helper()
	quoted, err := json.Marshal(append([]string{}, args...))
	require.NoError(b, err)
	call := fmt.Sprintf("hand.%s(...%s)", function, quoted)
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	for {
		result, err := chromedp.Run(ctx, chromedp.Evaluate[Result](call, chromedp.EvalAwaitPromise))
		if err == nil {
			return result
		}
		if ctx.Err() != nil || strings.Contains(err.Error(), "Uncaught") {
			text, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string]("location.href + '\\n' + document.body.innerText"))
			b.Fatalf("%s: %v\n%s", call, err, text)
		}
	}
}

func (b *browser) open(path string) {
	b.Helper()
	b.do(chromedp.Navigate(b.url + path))
}

// inPhone is the scope of the frame that shows the customer's phone.
const inPhone = "phone"

// see waits for words to be on the page, or in the part of it that a selector names.
func (b *browser) see(words string, scope ...string) {
	b.Helper()
	script[bool](b, "see", append([]string{words}, scope...)...)
}

func (b *browser) text() string { return script[string](b, "text") }

type point struct{ X, Y float64 }

// tap taps the control with these words. As a person would, it taps again if the page moved and the tap was not taken.
func (b *browser) tap(words string, scope ...string) {
	b.Helper()
	for taken := false; !taken; taken = script[bool](b, "wasTaken") {
		at := script[point](b, "aim", append([]string{words}, scope...)...)
		b.do(chromedp.MouseClickXY(at.X, at.Y))
	}
}

// fill puts a value into the field with this label.
func (b *browser) fill(label, value string, scope ...string) {
	b.Helper()
	if isTyped := script[bool](b, "focus", append([]string{label, value}, scope...)...); isTyped {
		b.do(chromedp.KeyEvent(value))
	}
}

// beside returns what a field holds, and the note that describes it.
func (b *browser) beside(label string) []string { return script[[]string](b, "beside", label) }

func (b *browser) signInAs(user, password string) {
	b.Helper()
	b.fill("Name", user)
	b.fill("Password", password)
	b.tap("Sign in", "form")
}

func (b *browser) asOwner() *browser {
	b.Helper()
	b.open("/")
	b.signInAs("owner", ownerPassword)
	b.see("Needs you now")
	return b
}

// look holds the page to what every page must be, in light and in dark.
func (b *browser) look(name string) {
	b.Helper()
	assert.Empty(b, script[[]string](b, "faults"), name)
	_, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool](axe+";true"))
	require.NoError(b, err)
	for _, scheme := range []string{"dark", "light"} {
		_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}})
		require.NoError(b, err)
		assert.Empty(b, script[[]string](b, "barriers"), "%s, %s", name, scheme)
		if *screenshots != "" {
			b.shoot(name + "-" + scheme)
		}
	}
}

// shoot saves the first screen, and the whole page in a window so tall that what is fixed to its foot covers nothing.
func (b *browser) shoot(name string) {
	whole := max(script[int64](b, "height"), b.height)
	for suffix, height := range map[string]int64{"-top.png": b.height, ".png": whole} {
		b.do(chromedp.EmulateViewport(b.width, height))
		picture, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
		require.NoError(b, err)
		require.NoError(b, os.WriteFile(filepath.Join(*screenshots, b.name+"-"+name+suffix), picture, 0o644))
	}
	b.do(chromedp.EmulateViewport(b.width, b.height))
}

// local returns a time from now as the kitchen's own picker holds it.
func (w *world) local(fromNow time.Duration) string {
	zone, err := time.LoadLocation(w.kitchen.Settings.Timezone)
	require.NoError(w, err)
	return w.clock.Now().Add(fromNow).In(zone).Format("2006-01-02T15:04")
}
