-- A dump of store.db as the first release wrote it, with an empty root in place of the project's path.
BEGIN TRANSACTION;
CREATE TABLE applies (
            id TEXT PRIMARY KEY,
            root BLOB NOT NULL,
            proposal TEXT NOT NULL,
            created REAL NOT NULL,
            changes TEXT NOT NULL
        );
INSERT INTO "applies" VALUES('436def976db6',X'','073c895f558d',1.79870443103644371031e+09,'[{"path": "b.txt", "before": "0263829989b6fd954f72baaf2fc64bc2", "after": "c0cde77fa8fef97d476c10aad3d2d54f", "splices": [[0, "b", "B"]], "folders": []}]');
CREATE TABLE migrations (name TEXT PRIMARY KEY);
INSERT INTO "migrations" VALUES('results');
INSERT INTO "migrations" VALUES('writes');
CREATE TABLE results (
            id TEXT PRIMARY KEY,
            root BLOB NOT NULL,
            tool TEXT NOT NULL,
            target TEXT NOT NULL,
            subject TEXT NOT NULL,
            created REAL NOT NULL,
            status TEXT NOT NULL,
            follows TEXT,
            asked_to_stop INTEGER NOT NULL DEFAULT 0,
            body TEXT NOT NULL,
            attachment TEXT NOT NULL
        );
INSERT INTO "results" VALUES('1e6003e1af04',X'','ask','.','How is billing done?',1.79870442895022845269e+09,'completed',NULL,0,'{"answer":"It evaluates input `pay.py:2`","complete":true,"citations":[{"path":"pay.py","line":2,"endLine":2,"quote":"def charge():","status":"verified"}],"id":"1e6003e1af04","receipt":{"model":"gemini-4-hydrogen","fallbacks":[],"cached":false,"requests":1,"tokensUsed":123,"filesRead":6,"filesSent":6,"filesOutlined":0,"secretsRedacted":0,"omitted":{},"analysisTime":1408,"notes":[]}}','null');
INSERT INTO "results" VALUES('51438fa5ee15',X'','security_scan','.','.',1.79870443038515257839e+09,'completed',NULL,0,'{"tokensUsed":0,"analysisTime":466,"summary":{"totalIssues":1,"critical":0,"high":1,"medium":0,"low":0,"info":0,"securityScore":77,"byModel":0,"suppressed":0,"belowSeverity":0},"unchecked":[],"notChecked":["Dependencies were not checked: the target has no lockfile or manifest.","Missing checks of permission and faults of logic were not looked for: that takes a model."],"languages":[{"name":"Python","files":1,"dataFlow":true,"typesNotChecked":[]}],"vulnerabilities":[{"id":"45f670d59d4d7b6b","type":"cryptography","severity":"high","location":"pay.py","line":3,"title":"Certificates are not checked","description":"Certificates are not checked (requests.get).","cwe":"CWE-295","owasp":"A07:2021 Identification and Authentication Failures","remediation":"Leave verification on. For a private authority, trust its certificate instead.","references":["https://cwe.mitre.org/data/definitions/295.html"],"source":"rule","rule":"python.tls-unverified"}],"secretsFound":[],"dependencyVulnerabilities":[],"suppressed":[],"bounds":[],"id":"51438fa5ee15","receipt":{"model":null,"fallbacks":[],"cached":false,"requests":0,"tokensUsed":0,"filesRead":6,"filesSent":0,"filesOutlined":0,"secretsRedacted":0,"omitted":{},"analysisTime":466,"notes":["No model was used."]}}','null');
INSERT INTO "results" VALUES('895e03b2ad3e',X'','propose_edits','.','proposed',1.79870443093038153651e+09,'completed',NULL,0,'{"summary":"1 edit.","complete":true,"rejected":[],"edits":[{"path":"a.txt","kind":"replace","line":1,"oldText":"a","newText":"A","repairs":[]}],"id":"895e03b2ad3e","receipt":{"model":"gemini-4-hydrogen","fallbacks":[],"cached":false,"requests":1,"tokensUsed":123,"filesRead":6,"filesSent":6,"filesOutlined":0,"secretsRedacted":0,"omitted":{},"analysisTime":50,"notes":[]}}','[{"path":"a.txt","digest":"87428fc522803d31065e7bce3cf03fe4","splice":[0,"a","A"]}]');
INSERT INTO "results" VALUES('073c895f558d',X'','propose_edits','.','applied',1.79870443098442077639e+09,'completed',NULL,0,'{"summary":"1 edit.","complete":true,"rejected":[],"edits":[{"path":"b.txt","kind":"replace","line":1,"oldText":"b","newText":"B","repairs":[]}],"id":"073c895f558d","receipt":{"model":"gemini-4-hydrogen","fallbacks":[],"cached":false,"requests":1,"tokensUsed":123,"filesRead":6,"filesSent":6,"filesOutlined":0,"secretsRedacted":0,"omitted":{},"analysisTime":34,"notes":[]}}','[{"path":"b.txt","digest":"0263829989b6fd954f72baaf2fc64bc2","splice":[0,"b","B"]}]');
INSERT INTO "results" VALUES('436def976db6',X'','apply_edits','.','073c895f558d',1.79870443104006338119e+09,'completed',NULL,0,'{"proposalId":"073c895f558d","applied":[1],"files":["b.txt"],"id":"436def976db6","receipt":{"model":null,"fallbacks":[],"cached":false,"requests":0,"tokensUsed":0,"filesRead":0,"filesSent":0,"filesOutlined":0,"secretsRedacted":0,"omitted":{},"analysisTime":14,"notes":[]}}','null');
INSERT INTO "results" VALUES('b0d50d0a3a24',X'','propose_edits','.','interrupted',1.79870443104421138765e+09,'completed',NULL,0,'{"summary":"2 edits.","complete":true,"rejected":[],"edits":[{"path":"c.txt","kind":"replace","line":1,"oldText":"c","newText":"C","repairs":[]},{"path":"d.txt","kind":"replace","line":1,"oldText":"d","newText":"D","repairs":[]}],"id":"b0d50d0a3a24","receipt":{"model":"gemini-4-hydrogen","fallbacks":[],"cached":false,"requests":1,"tokensUsed":123,"filesRead":6,"filesSent":6,"filesOutlined":0,"secretsRedacted":0,"omitted":{},"analysisTime":47,"notes":[]}}','[{"path":"c.txt","digest":"a3a5e715f0cc574a73c3f9bebb6bc24f","splice":[0,"c","C"]},{"path":"d.txt","digest":"8d74beec1be996322ad76813bafb92d4","splice":[0,"d","D"]}]');
CREATE TABLE unfinished_writes (root BLOB PRIMARY KEY, proposal TEXT NOT NULL, changes TEXT NOT NULL);
INSERT INTO "unfinished_writes" VALUES(X'','b0d50d0a3a24','[{"path": "c.txt", "before": "a3a5e715f0cc574a73c3f9bebb6bc24f", "after": "12f37a8a84034d3e623d726fe10e5031", "splices": [[0, "c", "C"]], "folders": []}, {"path": "d.txt", "before": "8d74beec1be996322ad76813bafb92d4", "after": "7c447aa2524264a3e24df73a6fddd8db", "splices": [[0, "d", "D"]], "folders": []}]');
CREATE INDEX results_by_root ON results (root, created);
CREATE INDEX results_by_status ON results (status);
COMMIT;
