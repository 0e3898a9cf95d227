import { shows } from '../flow/expr.ts';
import * as pick from '../flow/picks.ts';
import type { Call, Table } from '../flow/table.ts';

const REQUEST =
  '{request,req,*.{self,view,handler,*context,ctx,flask,quart,bottle,cherrypy}.request,{Http,WSGI,ASGI,}Request}';
const HTTP_CLIENT = '{requests,httpx,aiohttp.ClientSession,requests.Session,httpx.*Client}';
// A Django view keeps the parts of its address in `self.kwargs`. Those such as `pk` and `slug` are seldom free text.
const ADDRESS_PART =
  '{get,post,dispatch,get_queryset,get_object,get_context_data,form_valid}:self.kwargs.*{name,path,file,query}';

const unsafeYaml = (call: Call) => (pick.mentions(/(?:Safe|Base|Full)Loader$/)(call) ? [] : [call.args[0]]);

const CHECKS_ENTRIES =
  /['"]\/?\.\.\/?['"] (?:not )?in\b|startswith|commonp|relative_to|within|safe|extraction_filter/gi;

const unchecked = ({ keywords, surroundings }: Call) =>
  !keywords.has('filter') && !keywords.has('members') && !shows(surroundings, CHECKS_ENTRIES);

// The standard library, Requests, HTTPX, PyYAML, PyJWT, Jinja and Paramiko
const library: Table = {
  sources: {
    password: 'os.environ',
    archive: `{zipfile.,}ZipFile.{namelist,infolist.filename} tarfile.*.{getnames,name} *.{namelist,getnames} *.{getmembers,getmember}.{name,linkname}
      *.infolist.filename {TarInfo,tarinfo,tar_info}.{name,linkname} {zipfile.,}ZipInfo.filename {zipfile.,}ZipFile.filelist.filename`,
  },
  requestText: `do_{GET,HEAD,POST,PUT,PATCH,DELETE}:self.{path,headers} self.rfile cgi.FieldStorage`,
  firstArguments: {
    code: '{builtins.,}exec $where= {numexpr,ne}.evaluate {pandas,pd}.eval *.{sympify,parse_expr}',
    template: '*.render_template_string {jinja2,mako.template,django.template}.Template *.from_string',
    path: `{io.,codecs.,aiofiles.,gzip.,bz2.,lzma.,}open
      os.{chown,truncate,remove,unlink,rmdir,removedirs,makedirs,mkdir,listdir,scandir,walk,chmod,open} shutil.rmtree
      {pd,pandas}.read_{csv,excel,json} *.{send_file,send_from_directory,serve_file,FileResponse} *.files.*.save {file,upload,f}.save`,
    deserialization: `{pickle,cPickle,_pickle,dill,cloudpickle,marshal,joblib}.{load,loads} jsonpickle.{decode,loads} shelve.open yaml.unsafe_load*
      *.read_pickle {pickle,dill}.Unpickler`,
  },
  sinks: [
    {
      kind: 'command',
      names:
        '{os.,}{system,popen} os.popen{2,3,4} pty.spawn {subprocess,commands}.{getoutput,getstatusoutput} *.{create_subprocess_shell,exec_command} pexpect.{run,spawn} *.cmd.{run,shell,run_all}',
      pick: pick.argument(0, 'cmd', 'command'),
    },
    {
      kind: 'command',
      names:
        'subprocess.{run,call} os.{exec{l,v}{,p}{,e},posix_spawn{,p}} *.{check_call,check_output,Popen,create_subprocess_exec}',
      pick: pick.commandWords(),
    },
    {
      kind: 'command',
      names: '*.{run,call}',
      pick: (call) => (call.keywords.has('shell') ? pick.commandWords()(call) : []),
    },
    { kind: 'command', names: 'os.spawn{l,v}{,p}{,e}', pick: pick.commandWords(1) },
    { kind: 'code', names: '{builtins.,}eval', misuses: pick.isPart },
    {
      kind: 'path',
      names: 'shutil.{copy,copy2,copyfile,copytree,move} os.{rename,replace,symlink,link}',
      pick: pick.firstTwo,
    },
    {
      kind: 'path',
      names:
        '*.{read_text,read_bytes,write_text,write_bytes,unlink,iterdir} {pathlib.,}Path.*.{open,mkdir,rmdir,touch}',
      pick: pick.receiver,
    },
    {
      kind: 'ssrf',
      names: `${HTTP_CLIENT}.{get,post,put,patch,delete,head} *.{urlopen,urlretrieve}`,
      pick: pick.argument(0, 'url'),
    },
    { kind: 'ssrf', names: `${HTTP_CLIENT}.{request,stream} urllib3.*.request`, pick: pick.argument(1, 'url') },
    { kind: 'deserialization', names: 'yaml.{load,load_all}', pick: unsafeYaml },
    { kind: 'logged', names: 'print', pick: pick.untrusted },
  ],
  settings: [
    {
      kind: 'certificate',
      names: `*.{requests,httpx,*session,*client}.*.verify= *.{verify_ssl,verify_certs,check_hostname}= *.TCPConnector.ssl=`,
      when: pick.switchedOff,
    },
    { kind: 'certificate', names: '*.{verify_mode,cert_reqs}=', when: pick.mentions(/CERT_NONE$/) },
    { kind: 'certificate', names: 'ssl._create_unverified_context' },
    { kind: 'certificate', names: 'ssl._create_default_https_context=', when: pick.mentions(/unverified/) },
    {
      kind: 'signature',
      names: 'verify_signature= *.jwt.decode.verify=',
      when: (call) => pick.switchedOff(call) && pick.neverVerified(call),
    },
    { kind: 'signature', names: '*.jwt.get_unverified_claims', when: pick.neverVerified },
    { kind: 'signature', names: '*.jwt.decode.algorithms=', when: pick.mentions(/^none$/i) },
    {
      kind: 'extraction',
      names:
        'tarfile.{open,TarFile}.*.{extract,extractall} *.{tar,tarball,tar_file,TarFile,*_tar,tar_ref,tar_obj}.{extract,extractall}',
      when: unchecked,
    },
  ],
  passes: 'compile *.{BytesIO,StringIO,read,text,decompress,unhexlify,fromhex} urllib.*.Request',
  normalisers: '*.resolve',
  fixes: {
    command: 'Pass a list of arguments and no shell: subprocess.run(["program", "--", value]).',
    deserialization: 'Use json.loads, or yaml.safe_load for YAML.',
    signature: 'Call jwt.decode(token, key, algorithms=["HS256"]), with your own algorithm, and leave verification on.',
  },
};

// Flask, Django, FastAPI, aiohttp, Tornado and Bottle
const servers: Table = {
  sources: {
    field: '{flask.,request.,}session input *.parse_args',
    request: `${REQUEST}.{json,get_json,data}`,
  },
  requestText: `{form,*Form}.{data,cleaned_data} {form,*Form}.*.data ${ADDRESS_PART}
    ${REQUEST}.{args,form,forms,values,files,FILES,cookies,COOKIES,referrer,user_agent,get_full_path,resolver_match.kwargs,body_arguments,query_arguments,headers,get_data,body,stream,GET,POST,REQUEST,META,params,query,query_params,path_params,query_string,match_info,matchdict,view_args,path,full_path,path_info,arguments,post,get,rel_url,url,base_url,authorization}
    self.get_{,query_,body_}argument{,s} self.get_cookie *.form_dict {UploadFile,FileStorage}.filename`,
  commands: '*.{command,option,argument,task}',
  routes:
    '*.{route,api_route} cherrypy.expose *.{app,*_app,api,bp,*router,*blueprint,*_bp,routes}.{get,post,put,patch,delete} *.whitelist',
  injected: 'Depends Security *Session BackgroundTasks user current_user',
  sinks: [
    { kind: 'xss', names: '*.{mark_safe,Markup,HTMLResponse}', pick: pick.argument(0, 'content') },
    {
      kind: 'xss',
      names: '*.{HttpResponse,HttpResponseBadRequest,HttpResponseNotFound,make_response} *.route.return',
      after: /^(?![{[])/,
      pick: pick.htmlBody,
    },
    { kind: 'xss', names: 'return *.Response self.write *.wfile.write', after: pick.MARKUP, pick: pick.htmlBody },
    { kind: 'returned', names: '*.{jsonify,JsonResponse,json_response,Response} return', pick: pick.everything },
  ],
};

// DB-API drivers, SQLAlchemy, the Django ORM, pandas and PyMongo
const databases: Table = {
  sanitizers: [{ names: '*.sql.{Identifier,Literal}', safeFor: ['sql'] }],
  sinks: [
    {
      kind: 'sql',
      names:
        '*.{*cursor,cur,c,conn,connection,db,session,engine,connect}.{execute,executemany,executescript,exec_driver_sql} *.objects.*.raw *.db.sql *.{RawSQL,read_sql,read_sql_query}',
      pick: pick.argument(0, 'sql', 'query'),
    },
    {
      kind: 'sql',
      names: '{sqlalchemy,sa,db}.*.{text,literal_column} *.extra.{where,select}=',
      after: /^(?!\s*(?:select|insert|update|delete)\s)/i,
    },
    { kind: 'sql', names: 'text', after: /^[\w.]+\s*(?:=|i?like)\s*'%?$/i },
    {
      kind: 'nosql',
      names: '*.{find_one,find_one_and_*,update_one,update_many,delete_one,delete_many} *.db.*.find',
      pick: pick.mongoFilter,
    },
  ],
};

export const python = [library, servers, databases];
