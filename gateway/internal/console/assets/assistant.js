// Gives the assistant the browser's own ears and voice, and a browser's own agent the assistant's tools.
"use strict";

(() => {
  const { csrf } = document.currentScript.dataset;

  // It answers aloud only when it was spoken to. That outlasts the move to a new case's page.
  function answer() {
    const reply = document.getElementById("reply")?.textContent;
    if (!reply || !sessionStorage.spokenTo) return;
    sessionStorage.removeItem("spokenTo");
    window.speechSynthesis?.speak(Object.assign(new SpeechSynthesisUtterance(reply), { lang: "en" }));
  }
  document.addEventListener("htmx:after:swap", (event) => isForm(event) && answer());
  answer();

  const Recognition = window.SpeechRecognition ?? window.webkitSpeechRecognition;
  root.toggleAttribute("data-can-listen", Boolean(Recognition));
  let ear;
  document.addEventListener("click", ({ target }) => {
    if (!target.closest("[data-listen]")) return;
    if (ear) return ear.stop();
    window.speechSynthesis?.cancel(); // or it would hear itself
    ear = Object.assign(new Recognition(), {
      lang: navigator.language.startsWith("en") ? navigator.language : "en-GB",
      onresult({ results }) {
        const form = document.getElementById("form-assistant");
        form.elements.words.value = results[0][0].transcript;
        sessionStorage.spokenTo = "yes";
        form.requestSubmit();
      },
      onerror: ({ error }) => toast(error.endsWith("not-allowed") ? "The microphone is not allowed here. You can type instead." : "I did not catch that. Try again, or type.", true),
      onend() {
        ear = null;
        root.removeAttribute("data-listening");
      },
    });
    root.toggleAttribute("data-listening", true);
    ear.start();
  });

  const webMCP = document.modelContext ?? navigator.modelContext;
  async function call(name, input) {
    const answer = await fetch(`/assistant/tools/${name}`, {
      method: "POST", headers: { "HX-Request": "true" }, body: new URLSearchParams({ csrf, arguments: JSON.stringify(input ?? {}) }),
    });
    return answer.ok ? answer.json() : { isError: true, content: [{ type: "text", text: await answer.text() }] };
  }
  if (webMCP?.registerTool) {
    fetch("/assistant/tools").then((answer) => (answer.ok ? answer.json() : { tools: [] })).then(({ tools }) => {
      for (const { name, description, inputSchema, annotations } of tools) {
        webMCP.registerTool({ name, description, inputSchema, annotations: { readOnlyHint: annotations.readOnlyHint }, execute: (input) => call(name, input) });
      }
    }, () => {}); // without a connection the page says so itself
  }
})();
