import * as pick from '../flow/picks.ts';
import type { Table } from '../flow/table.ts';

const WRITER = '*.getWriter.{print*,write,append}';

// The standard library, servlets, Spring, JAX-RS, JDBC, JPA and the JWT libraries
const table: Table = {
  sources: {
    request: `{*ServletRequest,request,req}.get{Parameter*,Header,Headers,QueryString,Cookies,InputStream,Reader,PathInfo,RequestURI,RequestURL,Part,Parts}
      *.get{OriginalFilename,SubmittedFileName} ctx.{queryParam,formParam,pathParam}`,
    archive: '{Zip,Jar,Tar,}{Archive,}Entry.getName *.getNext*Entry.getName',
    password: 'System.getenv',
  },
  routes: '{Get,Post,Put,Patch,Delete,Request}Mapping',
  injected: 'Model* Principal Authentication *Session BindingResult Locale Pageable HttpMethod ZoneId',
  annotations:
    'RequestParam PathVariable RequestBody RequestHeader CookieValue QueryParam PathParam FormParam HeaderParam CookieParam MatrixParam MatrixVariable RequestPart',
  firstArguments: {
    sql: `*.{executeQuery,executeUpdate,executeLargeUpdate,prepareStatement,prepareCall,addBatch,createQuery,createNativeQuery,createSQLQuery}
      {Statement,*.createStatement}.execute *.{jdbc,*jdbcTemplate}.{query*,update,execute}`,
    code: `{ScriptEngine,*.getEngineByName,engine}.eval *.parseExpression GroovyShell.evaluate Ognl.getValue InitialContext.lookup`,
    path: `File{InputStream,OutputStream,Reader,Writer,SystemResource} RandomAccessFile Files.{read*,write*,delete*,new*,lines}
      FileUtils.{read*,write*,delete*,forceDelete} *.transferTo`,
    ssrf: `*.restTemplate.{getFor*,postFor*,exchange} Http{Get,Post} HttpRequest.newBuilder{,.uri} Jsoup.connect *.webClient.*.uri`,
    deserialization: 'XStream.fromXML SerializationUtils.deserialize',
  },
  sinks: [
    {
      kind: 'command',
      names: '*.{Runtime,getRuntime}.exec',
      pick: (call) => (call.args[0]?.items ? pick.commandWords()(call) : [call.args[0]]),
    },
    { kind: 'command', names: 'ProcessBuilder{,.command}', pick: pick.commandWords() },
    {
      kind: 'path',
      names: 'Files.{copy,move}',
      pick: ({ args }) => args.filter((arg) => !arg.names?.some((name) => /stream/i.test(name))),
    },
    { kind: 'ssrf', names: '*.{openConnection,openStream}', pick: pick.receiver },
    { kind: 'path', names: 'File.{delete,listFiles,createNewFile}', pick: pick.receiver },
    { kind: 'deserialization', names: '*.{readObject,readUnshared}', pick: pick.receiver },
    { kind: 'xss', names: `${WRITER} return ResponseEntity.*.{ok,body}`, after: pick.MARKUP },
    { kind: 'xss', names: WRITER, pick: pick.declaredHtml },
    { kind: 'returned', names: 'return', pick: pick.everything },
    { kind: 'logged', names: 'System.{out,err}.print*', pick: pick.untrusted },
  ],
  settings: [
    {
      kind: 'certificate',
      names: '*.{set*HostnameVerifier,hostnameVerifier}',
      when: (call) => pick.acceptsAll(call) || pick.mentions(/Noop|ALLOW_ALL/)(call),
    },
    { kind: 'certificate', names: 'checkServerTrusted=', when: pick.doesNothing },
    {
      kind: 'certificate',
      names: 'verify=',
      when: (call) => pick.acceptsAll(call) && call.surroundings.text.includes('SSLSession'),
    },
    {
      kind: 'certificate',
      names: '*.{loadTrustMaterial,trustManager}',
      when: pick.mentions(/TrustAll|InsecureTrust/),
    },
    { kind: 'signature', names: 'JWT.decode *.{parseClaimsJwt,parseUnsecuredClaims}', when: pick.neverVerified },
  ],
  passes:
    '{Object,ByteArray,Buffered,GZIP}InputStream {Buffered,InputStream,String}Reader XMLDecoder StringBuilder StringBuffer URI.create *.{toPath,toFile,toURL} UrlResource',
  fixes: { sql: 'Use a PreparedStatement with ? in the text, and set the value with setString.' },
};

export const java = [table];
