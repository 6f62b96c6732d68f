@echo off
rem The tests of what differs on Windows. The others need Unix programs. Arguments go to pytest.
setlocal
cd /d "%~dp0.."
call scripts\install.cmd dev
if errorlevel 1 exit /b 1
.venv\Scripts\python.exe -m pytest @tests\on_windows.txt %*
exit /b %errorlevel%
