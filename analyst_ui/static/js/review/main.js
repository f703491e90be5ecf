// The review page. The server draws all of it; these add what only a browser can do.

import "./editors.js";
import "./evidence.js";
import "./keeping.js";
import "./keys.js";
import "./queue.js";
import "./typeahead.js";
import "./unsaved.js";
