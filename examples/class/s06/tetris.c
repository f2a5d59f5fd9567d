#include<stdio.h>
int C,P,a[110];
int chk(int w,int x,int y,int z){
  int i,r=0;
  for(i=0;i+w<=C;i++){
    if(w>1&&a[i+1]-a[i]!=x) continue;
    if(w>2&&a[i+2]-a[i]!=y) continue;
    if(w>3&&a[i+3]-a[i]!=z) continue;
    r++;
  }
  return r;
}
int main(){
  int i,res=0;
  scanf("%d%d",&C,&P);
  for(i=0;i<C;i++) scanf("%d",a+i);
  if(P==1) res=chk(1,0,0,0)+chk(4,0,0,0);
  if(P==2) res=chk(2,0,0,0);
  if(P==3) res=chk(3,0,1,0)+chk(2,-1,0,0);
  if(P==4) res=chk(3,-1,-1,0)+chk(2,1,0,0);
  if(P==5) res=chk(3,0,0,0)+chk(3,-1,0,0)+chk(2,1,0,0)+chk(2,-1,0,0);
  if(P==6) res=chk(3,0,0,0)+chk(3,1,1,0)+chk(2,0,0,0)+chk(2,-2,0,0);
  // last minute fix
  if(P==7) res=chk(3,0,0,0)+chk(3,0,-1,0)+chk(2,0,0,0)+chk(2,2,0,0)
  printf("%d\n",res);
}
