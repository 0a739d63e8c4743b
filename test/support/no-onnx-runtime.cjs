// Preloaded, this has ONNX Runtime look for its binary under darwin/x64, as it does on an Intel Mac.
const Module = require("node:module");

const load = Module.prototype.require;
Module.prototype.require = function (id) {
  return load.call(this, id.replace(/\w+\/\w+(?=\/onnxruntime_binding)/, "darwin/x64"));
};
