// Stand-ins for a browser's speech and WebMCP, which headless Chromium would need outside services for.
(() => {
  window.SpeechRecognition = class {
    start() {
      queueMicrotask(() => {
        this.onresult({ results: [[{ transcript: sessionStorage.toSay }]] });
        this.onend();
      });
    }
  };
  speechSynthesis.speak = ({ text }) => sessionStorage.setItem("heard", text);

  const tools = {};
  Object.defineProperty(document, "modelContext", { value: { registerTool: (tool) => (tools[tool.name] = tool) } });

  Object.assign(hand, {
    willSay: (words) => (sessionStorage.setItem("toSay", words), sessionStorage.removeItem("heard"), true),
    heard: () => hand.until(() => sessionStorage.heard),
    tools: () => hand.until(() => Object.keys(tools).sort().join(" ")),
    useTool: async (name, input) => JSON.stringify(await tools[name].execute(JSON.parse(input))),
  });
})();
