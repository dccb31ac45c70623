import { call } from "./api.js";
import "./commands.js";
import { $, fill } from "./dom.js";
import { arrive } from "./moving.js";
import { watch } from "./panels.js";
import { report } from "./saving.js";
import { project } from "./state.js";
import "./why.js";

document.title = `${project.name} · annoport`;
fill($("project"), project.name);
await arrive();
call("warm-up", {}).then(watch).catch(report);
