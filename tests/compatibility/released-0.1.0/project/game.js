// Earshot bundle, format 1. Written by "earshot bundle".
(function (require, module, exports) {
"use strict";
var __defProp = Object.defineProperty;
var __name = (target, value) => __defProp(target, "name", { value, configurable: true });

// src/main.ts
var import_godot = require("godot");
var Guard = class extends import_godot.Node3D {
  static {
    __name(this, "Guard");
  }
  hearing_db = -40;
  listen(gain) {
    const answer = /* @__PURE__ */ __name(() => [this.hearing_db + gain, (0, import_godot.float)(2), (0, import_godot.typed_array)("int", [1]), import_godot.Earshot.default_material], "answer");
    if ((0, import_godot.is_instance_valid)(this)) this.get_tree().process_frame.connect((0, import_godot.callable)(this, () => this.alarmed.emit(answer())));
  }
};
(0, import_godot.register)(Guard, {
  properties: { hearing_db: { type: "float", range: "-80,0" } },
  methods: { listen: { parameters: [{ name: "gain", type: "float" }] } },
  signals: { alarmed: { parameters: [{ name: "answer", type: "Array" }] } }
});
})

//# earshotSourceMap={"version":3,"sources":["src/main.ts"],"mappings":";;;;;;;AAAA,mBAAwG;AAExG,IAAM,QAAN,cAAoB,oBAAO;AAAA,EAF3B,OAE2B;AAAA;AAAA;AAAA,EACzB,aAAa;AAAA,EAGb,OAAO,MAAc;AACnB,UAAM,SAAS,6BAAM,CAAC,KAAK,aAAa,UAAM,oBAAM,CAAC,OAAG,0BAAY,OAAO,CAAC,CAAC,CAAC,GAAG,qBAAQ,gBAAgB,GAA1F;AACf,YAAI,gCAAkB,IAAI,EAAG,MAAK,SAAS,EAAE,cAAc,YAAQ,uBAAS,MAAM,MAAM,KAAK,QAAQ,KAAK,OAAO,CAAC,CAAC,CAAC;AAAA,EACtH;AACF;AAAA,IAEA,uBAAS,OAAO;AAAA,EACd,YAAY,EAAE,YAAY,EAAE,MAAM,SAAS,OAAO,QAAQ,EAAE;AAAA,EAC5D,SAAS,EAAE,QAAQ,EAAE,YAAY,CAAC,EAAE,MAAM,QAAQ,MAAM,QAAQ,CAAC,EAAE,EAAE;AAAA,EACrE,SAAS,EAAE,SAAS,EAAE,YAAY,CAAC,EAAE,MAAM,UAAU,MAAM,QAAQ,CAAC,EAAE,EAAE;AAC1E,CAAC;","names":[]}
