import { describe } from 'vitest';
import { cases } from './support.ts';

describe('Go', () => {
  const handler = (code) =>
    `package a\nfunc h(w http.ResponseWriter, in *http.Request) {\nx := in.URL.Query().Get("x")\n${code}\n}`;
  cases(
    'a.go',
    handler,
    String.raw`
    sql      rows, err := s.db.QueryContext(ctx, "SELECT a FROM t WHERE b = '"+x+"'")
    sql      var b strings.Builder; b.WriteString("SELECT a FROM t ORDER BY "); b.WriteString(x); db.Query(b.String())
    sql      var job Job; if err := json.NewDecoder(in.Body).Decode(&job); err != nil { return }; db.Exec("DELETE FROM t WHERE b = " + job.Name)
    -        n, err := strconv.Atoi(x); if err != nil { return }; db.Query(fmt.Sprintf("SELECT a FROM t LIMIT %v", n))
    -        switch x { case "a", "b": default: return }; db.Query("SELECT a FROM t ORDER BY " + x)
    -        if _, ok := sorts[x]; !ok { return }; db.Query("SELECT a FROM t ORDER BY " + x)
    -        if !slices.Contains(sorts, x) { return }; db.Query("SELECT a FROM t ORDER BY " + x)
    command  exec.CommandContext(ctx, "/bin/bash", "-c", fmt.Sprintf("ls %s", x))
    -        exec.Command("ls", "--", x)
    path     http.ServeFile(w, in, filepath.Join(root, filepath.Clean(x)))
    -        os.Open(filepath.Join(root, filepath.Clean("/"+x)))
    -        p := filepath.Join(root, x); if !strings.HasPrefix(p, root) { return }; os.Open(p)
    path     z, _ := zip.OpenReader(f); for _, f := range z.File { os.Create(filepath.Join(out, f.Name)) }
    ssrf     out, _ := http.NewRequestWithContext(ctx, "GET", x, nil)
    xss      fmt.Fprintf(w, "<h1>%s</h1>", x)
    -        fmt.Fprintf(w, "<h1>%s</h1>", html.EscapeString(x))
    logged   log.Printf("login %s", in.FormValue("password"))
    returned json.NewEncoder(w).Encode(map[string]any{"hash": user.PasswordHash})
    signature  jwt.NewParser().ParseUnverified(x, claims)
  `,
  );
});

describe('Java', () => {
  const method = (code) =>
    `class A { @GetMapping("/a") Object a(@RequestParam String x, @RequestParam int n) {\n${code}\n} }`;
  cases(
    'A.java',
    method,
    String.raw`
    sql      jdbcTemplate.queryForList(String.format("SELECT a FROM t WHERE b = '%s'", x));
    sql      StringBuilder b = new StringBuilder("FROM T WHERE 1 = 1"); b.append(" AND b = ").append(x); em.createQuery(b.toString());
    -        jdbcTemplate.queryForList("SELECT a FROM t WHERE b = ? LIMIT " + n, x);
    -        if (!Set.of("a", "b").contains(x)) throw new Bad(); em.createQuery("FROM T ORDER BY " + x);
    command  Runtime.getRuntime().exec("ls " + x);
    command  new ProcessBuilder("sh", "-c", "ls " + x).start();
    -        new ProcessBuilder("ls", "--", x).start();
    path     Files.readAllBytes(Paths.get(ROOT, x));
    path     new FileInputStream(new File(ROOT, x));
    path     Path p = root.resolve(x); if (!p.startsWith(root)) throw new Bad(); Files.readString(p);
    -        Path p = root.resolve(x).normalize(); if (!p.startsWith(root)) throw new Bad(); Files.readString(p);
    ssrf     URL url = new URL(x); url.openConnection();
    xss      response.getWriter().println("<p>" + x);
    logged   log.info("login {}", form.getPassword());
    certificate  connection.setHostnameVerifier((host, session) -> true);
    certificate  TrustManager m = new X509TrustManager() { public void checkServerTrusted(X509Certificate[] c, String t) {} };
    returned return ResponseEntity.ok(Map.of("hash", user.getPasswordHash()));
    deserialization  try (var in = new ObjectInputStream(new ByteArrayInputStream(Base64.getDecoder().decode(x)))) { in.readObject(); }
    xss      return "<h1>" + x + "</h1>";
    -        connection.setHostnameVerifier((host, session) -> host.equals(HOST));
    -        String region = System.getenv("REGION"); log.info(region);
  `,
  );
});

describe('C#', () => {
  const action = (code) => `class A { [HttpGet("a")] object Get(string x, int n) {\n${code}\n} }`;
  cases(
    'A.cs',
    action,
    String.raw`
    sql      _context.Users.FromSqlRaw(§"SELECT a FROM t WHERE b = '{x}'");
    sql      command.CommandText = string.Format("SELECT a FROM t WHERE b = {0}", x);
    sql      await connection.QueryAsync<User>("SELECT a FROM t WHERE b = " + x);
    ~        _context.Users.FromSqlInterpolated(§"SELECT a FROM t WHERE b = {x}");
    ~        _context.Database.ExecuteSqlAsync(§"DELETE FROM t WHERE b = {x}");
    -        var c = new SqlCommand("SELECT a FROM t WHERE b = @b AND n = " + n); c.Parameters.AddWithValue("@b", x);
    command  Process.Start("cmd.exe", "/c dir " + x);
    command  Process.Start(new ProcessStartInfo { FileName = "sh", Arguments = §"-c \"ls {x}\"" });
    path     return System.IO.File.ReadAllText(Path.Combine(Root, x));
    -        return System.IO.File.ReadAllText(Path.Combine(Root, Path.GetFileName(x)));
    ssrf     await _httpClient.GetStringAsync(x);
    xss      return Content("<p>" + x, "text/html");
    -        List<string> paths = []; return [];
    deserialization  new BinaryFormatter().Deserialize(Request.Body);
    certificate  handler.ServerCertificateCustomValidationCallback = (a, b, c, d) => true;
    certificate  ServicePointManager.ServerCertificateValidationCallback += (a, b, c, d) => { return true; };
    logged   _logger.LogInformation("Login {Password}", form.Password);
    returned return Ok(new { user.Id, user.PasswordHash });
  `,
  );
});

describe('PHP', () => {
  cases(
    'a.php',
    (code) => `<?php\n$x = $_POST['x'] ?? '';\n${code}`,
    String.raw`
    sql      §pdo->query("SELECT a FROM t WHERE b = '{§x}'");
    sql      DB::statement(§_GET['q']);
    sql      User::whereRaw('b = ' . Request::input('b'));
    ssrf     Http::get(§_GET['u']);
    template Blade::render(§_GET['t']);
    command  Process::fromShellCommandline('ls ' . §_GET['d']);
    sql      DB::select(sprintf('SELECT a FROM t WHERE b = %s', §request->input('b')));
    sql      DB::select(sprintf('SELECT a FROM t WHERE b = %2§s AND c = %1§d', 5, §request->input('b')));
    -        §pdo->query('SELECT a FROM t LIMIT ' . (int) §x);
    -        if (!in_array(§x, ['a', 'b'], true)) { exit; } §pdo->query("SELECT a FROM t ORDER BY §x");
    -        §wpdb->query(§wpdb->prepare('SELECT a FROM t WHERE b = %s', §x));
    command  ´ls §x´;
    -        shell_exec('ls ' . escapeshellarg(§x));
    path     include 'pages/' . §x . '.php';
    -        readfile('files/' . basename(§x));
    deserialization  unserialize(base64_decode(§_COOKIE['cart']));
    xss      ?><p><?= §x ?></p>
    -        echo json_encode(['x' => §x]);
    ssrf     curl_setopt(§ch, CURLOPT_URL, §x);
    certificate  curl_setopt(§ch, CURLOPT_SSL_VERIFYPEER, false);
    logged   error_log('login ' . §_POST['password']);
    -        echo getenv('REGION'), getenv(§name), §_ENV['ZONE'];
    -        if (!ctype_digit(§x)) die('no'); echo §x;
    sql      §sql = 'SELECT a FROM t'; §sql .= " WHERE b = '" . trim(§x) . "'"; §link->query(§sql);
  `,
  );
});

describe('Ruby', () => {
  const action = (code) => `class A < ApplicationController\ndef a\n${code}\nend\ndef folder\nparams[:d]\nend\nend`;
  cases(
    'a.rb',
    action,
    String.raw`
    sql      User.where("name = '#{params[:n]}'")
    sql      User.find_by_sql(<<~SQL)⏎SELECT a FROM t WHERE b = #{params[:b]}⏎SQL
    -        User.where(name: params[:n]).where(["b = ?", "%#{params[:b]}"]).limit("#{params[:n].to_i}")
    -        return head :bad_request unless %w[a b].include?(params[:s])⏎User.order("#{params[:s]} DESC")
    command  ´ls #{folder}´
    -        system("ls", "--", folder)
    -        system("ls #{Shellwords.escape(folder)}")
    code     eval(params[:f])
    path     send_file Rails.root.join("files", params[:f])
    ssrf     Net::HTTP.get(URI(params[:u]))
    xss      render html: "<p>#{params[:n]}</p>".html_safe
    deserialization  Marshal.load(Base64.decode64(cookies[:cart]))
    certificate  http.verify_mode = OpenSSL::SSL::VERIFY_NONE
    signature  JWT.decode(token, nil, false)
    logged   Rails.logger.info "login #{params[:password]}"
    returned render json: { id: user.id, hash: user.password_digest }
    returned render json: ENV.to_h
    -        render json: { region: ENV["REGION"], zone: ENV.fetch("ZONE") }
  `,
  );
});
